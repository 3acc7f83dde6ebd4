// What a peer does for a `damage`: check it, roll it, apply it, and write an update for the GM and one for
// the rest. It stores nothing.
import { randomInt } from "node:crypto";

export const PORT = Number(process.argv[2]);
// Longer than any run, since the load generator answers no heartbeat.
export const HEARTBEAT = 600_000;

const isShort = (value) => typeof value === "string" && value.length <= 200;

export class Table {
  seq = 0;
  characters = new Map([["cop", { name: "Cop", points: 1_000_000 }]]);

  damage(seat, { id, args }) {
    const target = this.characters.get(args.target);
    const count = Number.parseInt(args.dice, 10);
    if (!target || !isShort(id) || !isShort(args.label) || !(count > 0 && count <= 100)) throw new Error("invalid");
    const faces = [];
    let amount = 0;
    while (faces.length < count) {
      faces.push(randomInt(1, 7));
      amount += faces.at(-1);
    }
    target.points -= amount;
    const seq = ++this.seq;
    const text = `${target.name} is hit for ${amount} damage.`;
    const entry = { kind: "damage", text, actor: args.target, by: seat, at: Date.now(), label: args.label, faces, amount };
    const update = { seq, patch: { characters: { [args.target]: { body_points: target.points } } }, log: [entry] };
    const forGm = { ...update, secret: { armor_value: 0 } };
    return { update, forGm, done: { id, seq, result: { amount } } };
  }
}
