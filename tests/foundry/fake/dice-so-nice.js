// Dice So Nice, after its Dice3D.js and DiceNotation.js. It throws a new message's rolls by itself, in its author's colours.
import { Hooks } from "./hooks.js";
import { expect, strict } from "./strict.js";

/** For each roll, each term's colours and its faces throw by throw. */
export const thrown = [];
/** For each roll, whose dice it was thrown with. */
export const throwers = [];
export const colorsets = [];

/** The first throw takes `number` results, and each later one as many as exploded in the one before. */
function throwsOf({ number, results }) {
  const [left, throws] = [[...results], []];
  for (let count = number; left.length; count = throws.at(-1).filter(({ exploded }) => exploded).length) {
    throws.push(left.splice(0, count || 1));
  }
  return throws.map((each) => each.map(({ result }) => result));
}

function show(roll, user) {
  thrown.push(roll.dice.map((die) => [die.options.appearance?.colorset ?? null, ...throwsOf(die)]));
  throwers.push(user.name);
}

export const dice3d = strict("dice3d", {
  addColorset: ({ name }) => colorsets.push(name),
  showForRoll(roll, user, synchronize) {
    expect(!synchronize, "These dice would be sent to every browser");
    show(roll, user);
  },
});

// It also throws those that an update adds, which the updating browser counts for the others.
Hooks.on("preUpdateChatMessage", (message, { rolls }, options) => {
  if (rolls) options.dsnCountAddedRoll = rolls.length - message.toObject().rolls.length;
});
Hooks.on("updateChatMessage", ({ rolls, author }, _, { dsnCountAddedRoll: added }) => {
  if (added > 0) rolls.slice(-added).forEach((roll) => show(roll, author));
});
Hooks.on("createChatMessage", ({ rolls, author }) => rolls.forEach((roll) => show(roll, author)));
