/** Retells one fight from the fields of its entries. */
import { t, title } from "../base/words.ts";
import type { Entry } from "../client/messages.ts";
import { attackOf } from "./exchanges.ts";
import { passagesIn } from "./passages.ts";

export type Cast = ReadonlyMap<string, Pick<Entry, "name" | "side">>;

/** A longer list ends in a count. */
const MOST_NAMED = 6;
/** The Wild Die and its rerolls, in a roll worth telling. */
const WILD_RUN = 3;
const GRAVE = ["seriously-wounded", "mortally-wounded"];
const LIST = new Intl.ListFormat("en-GB");

export function listed(names: readonly string[]): string {
  if (names.length <= MOST_NAMED) return LIST.format(names);
  return LIST.format([
    ...names.slice(0, MOST_NAMED - 1),
    t("{count} others", { count: names.length - MOST_NAMED + 1 }),
  ]);
}

export const isFall = ({ down, wound_state }: Entry): boolean => Boolean(down) || wound_state === "dead";

export const ranWild = ({ faces = [], regular = faces.length, supplement = 0 }: Entry): boolean =>
  faces.length - regular - supplement >= WILD_RUN;

/** The first blow of each attack that hit, and whether its attacker had to buy the hit. */
function hitsIn(entries: readonly Entry[]): Map<Entry, { attack: Entry; bought: boolean }> {
  const hits = new Map();
  for (const passage of passagesIn(entries, () => false)) {
    const attack = attackOf(passage.entries);
    const blow = passage.entries.find(({ kind, actor }) => kind === "damage" && actor === attack?.target);
    const paid = passage.entries.some(({ kind, actor }) => kind === "points" && actor === attack?.actor);
    if (attack && blow) hits.set(blow, { attack, bought: paid && (attack.effect ?? 0) < 0 });
  }
  return hits;
}

export class FightStory {
  /** What happened in each round, as sentences. */
  private readonly rounds: string[][] = [[]];
  /** The last known wound state or status of each thing that was hit. */
  private readonly states = new Map<string, string>();
  private readonly fallen = new Set<string>();
  /** By victim, the sentence about their latest wound, which worse news in the same round replaces. */
  private readonly wounds = new Map<string, string>();
  private readonly hits;
  private hasBled = false;
  /** Foes down less friends down, and whether the friends have ever been behind. */
  private lead = 0;
  private wereBehind = false;

  constructor(
    private readonly entries: readonly Entry[],
    private readonly cast: Cast,
  ) {
    this.hits = hitsIn(entries);
    for (const entry of entries) {
      if (entry.kind === "round") this.rounds.push([]);
      const sentences = this.told(entry);
      this.rounds.at(-1)?.push(...sentences);
    }
  }

  get paragraphs(): string[] {
    const rounds = this.rounds.map((sentences, place) =>
      sentences.length ? t("In round {round}, {events}", { round: place + 1, events: sentences.join(" ") }) : "",
    );
    return [this.opening(), ...rounds, this.closing()].filter(Boolean);
  }

  private nameOf(id = ""): string {
    return this.cast.get(id)?.name ?? t("someone unseen");
  }

  /** Those of a side who struck or were struck. */
  private side(wanted: Entry["side"]): string[] {
    const ids = this.entries.flatMap(({ kind, actor, target }) =>
      kind === "attack" || kind === "damage" ? [actor ?? "", target ?? ""] : [],
    );
    return [...new Set(ids)].filter((id) => this.cast.get(id)?.side === wanted);
  }

  private names(ids: string[]): string {
    return listed(ids.map((id) => this.nameOf(id)));
  }

  private opening(): string {
    const [friends, foes] = [this.side("friend"), this.side("foe")];
    if (!friends.length || !foes.length) return "";
    return t("{friends} faced {foes}.", { friends: this.names(friends), foes: this.names(foes) });
  }

  private told(entry: Entry): string[] {
    const { kind, actor = "", wound_state, status } = entry;
    const [was, now] = [this.states.get(actor), wound_state ?? status];
    if (now) this.states.set(actor, now);
    const name = this.nameOf(actor);
    if (kind === "damage")
      return [this.feat(entry), ...(now === was && !entry.down ? [] : this.blow(entry))].filter(Boolean);
    if (kind === "death") {
      this.fall(actor);
      return [t("{name} died.", { name })];
    }
    if (kind === "landmate" && status === "exploding") return [t("{name} was left with its fuse burning.", { name })];
    if (kind === "landmate" && status === "destroyed") return [t("{name} blew up.", { name })];
    return [];
  }

  private feat(blow: Entry): string {
    const hit = this.hits.get(blow);
    if (!hit) return "";
    const who = { by: this.nameOf(blow.source), name: this.nameOf(blow.actor), successes: hit.attack.successes ?? 0 };
    if (hit.bought) return t("{by} dug deep, and turned a miss into a hit on {name}.", who);
    return ranWild(hit.attack) ? t("{by} rode the Wild Die to {successes} successes against {name}.", who) : "";
  }

  private blow(entry: Entry): string[] {
    const { actor = "", source, wound_state = "", status, side, lost } = entry;
    const who = { by: this.nameOf(source), name: this.nameOf(actor), state: title(wound_state).toLowerCase() };
    const by = (known: string, unknown: string) => t(source ? known : unknown, who);
    if (status === "disabled") return [by("{by} stopped {name} in its tracks.", "{name} was stopped in its tracks.")];
    if (!wound_state || wound_state === "unhurt" || lost === 0) return [];
    const isFirstBlood = !this.hasBled;
    this.hasBled = true;
    this.rounds.push(this.rounds.pop()?.filter((sentence) => sentence !== this.wounds.get(actor)) ?? []);
    if (isFall(entry)) {
      if (this.fallen.has(actor) && wound_state !== "dead") return [];
      const fell =
        wound_state === "dead"
          ? by("{by} killed {name}.", "{name} was killed.")
          : side === "friend"
            ? by("{name} fell to {by}.", "{name} went down.")
            : by("{by} brought down {name}.", "{name} went down.");
      return [fell, this.fall(actor) ? t("That turned the fight.") : ""];
    }
    if (isFirstBlood) return [by("{by} drew first blood, leaving {name} {state}.", "{name} was the first to be hurt.")];
    if (!GRAVE.includes(wound_state)) return [];
    const wound = by("{by} left {name} {state}.", "{name} was {state}.");
    this.wounds.set(actor, wound);
    return [wound];
  }

  /** Says whether it put the friends ahead after they had been behind. */
  private fall(id: string): boolean {
    if (this.fallen.has(id)) return false;
    this.fallen.add(id);
    this.lead += { friend: -1, foe: 1, neutral: 0 }[this.cast.get(id)?.side ?? "neutral"];
    const turns = this.wereBehind && this.lead > 0;
    this.wereBehind = this.lead < 0 || (this.wereBehind && !turns);
    return turns;
  }

  private closing(): string {
    const { entries, rounds } = this;
    const isOver = entries.some(({ kind, event }) => kind === "combat" && event === "ends");
    const length = isOver ? "It was over in round {round}." : "It is round {round}, and the fight goes on.";
    const hardest = entries
      .filter(({ kind, source, amount }) => kind === "damage" && source && amount)
      .toSorted((a, b) => (b.amount ?? 0) - (a.amount ?? 0))[0];
    const blow = { by: this.nameOf(hardest?.source), name: this.nameOf(hardest?.actor), amount: hardest?.amount ?? 0 };
    return [
      t(length, { round: rounds.length }),
      isOver && this.result(),
      hardest && t("The hardest blow was {amount} damage, from {by} to {name}.", blow),
    ]
      .filter(Boolean)
      .join(" ");
  }

  private result(): string {
    const [friends, foes] = [this.side("friend"), this.side("foe")];
    const standing = (ids: string[]) => ids.filter((id) => !this.fallen.has(id));
    if (!this.fallen.size) return t("Nobody fell.");
    if (friends.length && !standing(friends).length) return t("The whole team had fallen.");
    if (!foes.length) return "";
    if (!standing(foes).length) return t("Every foe had fallen.");
    return t("The team had yet to bring down {foes}.", { foes: this.names(standing(foes)) });
  }
}
