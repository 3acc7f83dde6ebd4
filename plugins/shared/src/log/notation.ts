/** How a roll is typed, in the command line and in Foundry's chat. */

export interface Notation {
  /** Dice, or a skill. */
  subject: string;
  /** `vs` for a check against a difficulty, and `tn` for a test against a target number. */
  kind: "vs" | "tn";
  against?: number;
}

const CHECK = /^(.*?)(?:\s+vs?\.?\s*(\d*))?$/is;
const TEST = /^(.+?)\s+tn\s*(\d*)$/is;

/** Reads `4D`, `search vs 3`, and where there are tests, `4D tn 5` or the open `4D tn`. */
export function readRoll(line: string, { tests = true } = {}): Notation {
  const test = tests ? TEST.exec(line) : null;
  const [, subject = "", against] = test ?? CHECK.exec(line) ?? [];
  return { subject, kind: test ? "tn" : "vs", against: against ? Number(against) : undefined };
}
