/** Every word the components show passes through `t`, so a host can translate them. English is the key. */
import type { Modifier } from "../generated/schema.ts";

let translate = (english: string) => english;

export function translateWith(translator: (english: string) => string): void {
  translate = translator;
}

export const t = (english: string, values: Record<string, string | number> = {}): string =>
  translate(english).replace(/\{(\w+)\}/g, (blank, name) => String(values[name] ?? blank));

/** An id as words: `seriously-wounded` is "Seriously wounded". */
export function title(id: string): string {
  const words = id
    .replace(/[-_.]/g, " ")
    .replace(":", ": ")
    .replace(/\b(gm|npc|tn)\b/g, (initials) => initials.toUpperCase());
  return t(words.charAt(0).toUpperCase() + words.slice(1));
}

/** Rounding never turns a slim chance into none, nor a good one into a promise. */
export function percent(chance: number): string {
  const rounded = Math.round(chance * 100);
  if (rounded === 0 && chance > 1e-9) return "<1%";
  return rounded === 100 && chance < 1 - 1e-9 ? ">99%" : `${rounded}%`;
}

const signed = (number: number) => (number < 0 ? `−${-number}` : `+${number}`);

export function effectOf({ dice, difficulty, boosts, damage, supplement }: Modifier): string {
  return [
    dice && `${signed(dice)}D`,
    difficulty && t("{n} difficulty", { n: signed(difficulty) }),
    boosts && t("{n} Boost", { n: signed(boosts) }),
    damage && t("{n}D damage", { n: signed(damage) }),
    supplement && t("{n}D on the side", { n: supplement }),
  ]
    .filter(Boolean)
    .join(", ");
}

export const dollars = (amount: number): string =>
  `${amount < 0 ? "−" : ""}$${Math.abs(amount).toLocaleString("en-US")}`;

export const SECONDS_A_DAY = 86_400;

export const timeOfDay = (seconds: number): string =>
  new Date((seconds % SECONDS_A_DAY) * 1000).toISOString().slice(11, 19);

export const gameTime = (seconds: number): string =>
  t("Day {day}, {time}", { day: Math.floor(seconds / SECONDS_A_DAY) + 1, time: timeOfDay(seconds) });

/** Leaves out the notes that are empty. */
export const dotted = (...notes: unknown[]): string => notes.filter(Boolean).join(" · ");

/** Whether the text has every word of the search. */
export const matches = (text: string, search: string): boolean =>
  search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.toLowerCase().includes(word));
