/** A game session as a story: its fights, what mattered between them, who fell and the rewards. */
import { dollars, t, title } from "../base/words.ts";
import type { Entry } from "../client/messages.ts";
import { type Cast, FightStory, isFall, listed, ranWild } from "./fight-story.ts";
import { undoneIn } from "./readings.ts";

/** All of it is plain text. */
export interface Chapter {
  heading: string;
  paragraphs: string[];
}

interface Stretch {
  isFight: boolean;
  entries: Entry[];
}

/** In one stretch between fights. */
const MOST_ROLLS = 8;

function stretchesIn(log: readonly Entry[]): Stretch[] {
  let now: Stretch = { isFight: false, entries: [] };
  const stretches = [now];
  for (const entry of log) {
    const isBoundary = entry.kind === "combat" && !entry.actor;
    // Entries that were stored by 0.2.0 have no `event`.
    const event = isBoundary ? (entry.event ?? (now.isFight ? "ends" : "begins")) : undefined;
    // A game session can start in the middle of a fight.
    if (entry.kind === "round" || event === "ends") now.isFight = true;
    if (event !== "begins") now.entries.push(event ? { ...entry, event } : entry);
    if (!event) continue;
    now = { isFight: event === "begins", entries: [] };
    stretches.push(now);
  }
  return stretches;
}

/** How much a roll belongs in the story: most if someone gave it words, and not at all if nothing hung on it. */
function weightOf(entry: Entry): number {
  const { successes, label, outcome, complication, difficulty } = entry;
  if (successes === undefined || entry.kind === "attack") return 0;
  return (label ? 4 : 0) + (outcome || complication || ranWild(entry) ? 2 : 0) + (difficulty ? 1 : 0);
}

function between(entries: readonly Entry[]): string[] {
  const rolls = entries.filter(weightOf).toSorted((a, b) => weightOf(b) - weightOf(a));
  const chosen = new Set(rolls.slice(0, MOST_ROLLS));
  const matters = (entry: Entry) =>
    chosen.has(entry) ||
    isFall(entry) ||
    entry.wound_state === "dying" ||
    entry.status === "destroyed" ||
    (entry.kind === "healing" && entry.wound_state);
  return entries
    .filter(matters)
    .map(({ label, text, outcome }) => [label?.trim() && `${label.trim()}:`, text, outcome].filter(Boolean).join(" "));
}

function whoFell(log: readonly Entry[], cast: Cast): string[] {
  const fates = new Map<string, string>();
  for (const entry of log) {
    const { actor, kind, wound_state, status } = entry;
    if (!actor || !cast.has(actor)) continue;
    if (status && status !== "operational") fates.set(actor, title(status));
    else if (isFall(entry)) fates.set(actor, wound_state === "dead" ? t("Dead") : t("Down"));
    else if (kind === "healing" && wound_state && fates.has(actor)) fates.set(actor, t("Patched up"));
  }
  const groups = { friend: "Of the team: {names}.", foe: "Of their foes: {names}.", neutral: "Bystanders: {names}." };
  return [...Object.entries(groups), [undefined, "Machines: {names}."] as const].flatMap(([side, sentence]) => {
    const fallen = [...fates].filter(([id]) => cast.get(id)?.side === side);
    const names = fallen.map(([id, fate]) => `${cast.get(id)?.name} (${fate.toLowerCase()})`);
    return names.length ? t(sentence, { names: listed(names) }) : [];
  });
}

function rewards(log: readonly Entry[]): string[] {
  return log.flatMap(({ kind, actor, event, points, pay, text }) => {
    if (kind !== "session" && kind !== "mission") return [];
    // What one character earned, which only a seat's own log has.
    if (actor) return text;
    const sentences = [
      kind === "mission" && event && t(event === "succeeds" ? "The mission was a success." : "The mission failed."),
      pay && t("The team was paid {pay}.", { pay: dollars(pay) }),
      points &&
        t(points > 1 ? "Everyone earned {points} Character Points." : "Everyone earned a Character Point.", { points }),
    ];
    return sentences.filter(Boolean).join(" ") || [];
  });
}

/** It knows only what the log says, so a story from the spectators' log gives nothing away. */
export function storyOf(whole: readonly Entry[]): Chapter[] {
  const undone = undoneIn(whole);
  const log = whole.filter(({ seq }) => !undone.has(seq));
  const cast: Cast = new Map(log.flatMap(({ actor, name, side }) => (actor && name ? [[actor, { name, side }]] : [])));
  const stretches = stretchesIn(log);
  const fights = stretches.filter(({ isFight }) => isFight).length;
  let fought = 0;
  const chapter = ({ isFight, entries }: Stretch): Chapter => {
    if (!isFight) {
      const heading = !fights ? "The evening" : !fought ? "The lead-up" : fought < fights ? "A lull" : "Afterwards";
      return { heading: t(heading), paragraphs: between(entries) };
    }
    fought += 1;
    const heading = fights > 1 ? t("Fight {number}", { number: fought }) : t("The fight");
    const isNamed = entries.every(({ kind, name }) => kind !== "damage" || name);
    // Blows that were stored by 0.2.0 name nobody but in their own sentences.
    return { heading, paragraphs: isNamed ? new FightStory(entries, cast).paragraphs : between(entries) };
  };
  return [
    ...stretches.map(chapter),
    { heading: t("Who fell"), paragraphs: whoFell(log, cast) },
    { heading: t("Rewards"), paragraphs: rewards(log) },
  ].filter(({ paragraphs }) => paragraphs.length);
}
