import assert from "node:assert/strict";
import { test } from "node:test";
import { type Choice, type Part, readAttack } from "../src/log/attack-words.ts";

const all = (part: Part, ...names: string[]): Choice[] => names.map((name) => ({ part, id: name, name }));
const CHOICES: Choice[] = [
  ...all("target", "Gunman 1", "Gunman 2", "Gunman 12", "The Boss", "Zoë O'Neil", "Rifleman", "Auto Turret", "GUGES-D"),
  ...all("target", "Guard 2", "Knife"),
  { part: "target", id: "Guard 1", name: "Guard 1", unlikely: true },
  ...all("weapon", "Submachine Gun", "Automatic Rifle", "Handgun", "Knife"),
  ...all("mode", "burst", "auto", "spray"),
];

function read(text: string): string {
  const outcome = readAttack(text, CHOICES);
  if ("unknown" in outcome) return `unknown: ${outcome.unknown}`;
  if ("twice" in outcome) return `twice: ${outcome.twice.join(", ")}`;
  if ("unclear" in outcome) return `${outcome.unclear}: ${outcome.choices.map(({ id }) => id).join(" or ")}`;
  const { target, weapon, mode, distance } = outcome.reading;
  return [target, weapon, mode, distance].flatMap((each) => each?.name ?? []).join(", ");
}

for (const [text, meaning] of Object.entries({
  "gunman 1 burst": "Gunman 1, burst",
  GUNMAN12: "Gunman 12",
  "gun 2 with the smg at 20m": "Gunman 2, Submachine Gun, 20 m",
  "gunman 1 12 m": "Gunman 1, 12 m",
  "boss rifle auto": "The Boss, Automatic Rifle, auto",
  "auto turret auto": "Auto Turret, auto",
  "zoe oneil hand": "Zoë O'Neil, Handgun",
  "guges-d": "GUGES-D",
  guard: "Guard 2",
  "guard 1": "Guard 1",
  "gunman burst": "gunman: Gunman 1 or Gunman 2 or Gunman 12",
  knife: "knife: Knife or Knife",
  "gunman 9": "unknown: gunman 9",
  "gunman 1 bazooka": "unknown: bazooka",
  "gunman 1 gunman 2": "twice: gunman 1, gunman 2",
  "boss burst spray": "twice: burst, spray",
})) {
  test(`attack ${text}`, () => assert.equal(read(text), meaning));
}

function* orders(parts: string[]): Generator<string[]> {
  if (!parts.length) yield [];
  for (const part of parts) for (const rest of orders(parts.filter((each) => each !== part))) yield [part, ...rest];
}

test("whole names mean the same in any order", () => {
  for (const target of ["Gunman 1", "Gunman 12", "The Boss", "Auto Turret", "Rifleman"]) {
    const parts = [target, "Automatic Rifle", "auto", "2 m"];
    for (const order of orders(parts)) assert.equal(read(order.join(" ")), parts.join(", "), order.join(" "));
  }
});
