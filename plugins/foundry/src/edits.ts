import type { Bar, Handover, Tracker } from "./ports.ts";
import type { Seating } from "./seating.ts";
import { pointsOf, type Thing, t } from "./shared.ts";
import { seatsOf } from "./users.ts";

/** What an edit made with Foundry's own controls asks of the table. The server decides who may, and the mirror shows it. */
export class Edits {
  constructor(private readonly seating: Seating) {}

  async bar(id: string, shown: Bar, typed: Bar): Promise<void> {
    const parts = (["max", "value"] as const).filter((part) => ![undefined, shown[part]].includes(typed[part]));
    const thing = parts.length ? this.known(id) : undefined;
    if (!thing) return;
    const points = pointsOf(thing);
    // Foundry has already added a typed "-5" to what the bar showed, so a bar that was wrong gives a wrong answer.
    if (!points || points.left !== shown.value) {
      return this.warn(t("This bar does not show {name}'s points. Change them on the sheet.", { name: thing.name }));
    }
    // It also stops the answer at 0, so a "-5" would heal someone who is below that.
    if (points.left < 0 && typed.value === 0) {
      return this.warn(t("A bar cannot go below 0. Change {name}'s points on the sheet.", { name: thing.name }));
    }
    for (const part of parts) {
      const field = part === "max" ? `max_${points.field}` : points.field;
      await this.seating.send("override", { target: id, field, value: typed[part] });
    }
  }

  /** With no state, its icon has been taken off. */
  state(id: string, state?: string): void {
    const thing = this.known(id);
    if (!thing) return;
    const [field, value] = thing.status
      ? ["status", state === "dead" ? "destroyed" : (state ?? "operational")]
      : ["wound_state", state ?? "unhurt"];
    this.seating.send("override", { target: id, field, value });
  }

  /** A player character's token may be hidden for a moment on the map, and they are still at the table. */
  hide(id: string, value: boolean): void {
    const thing = this.seating.table?.thing(id);
    if (!thing || thing.npc === false || thing.hidden === value) return;
    this.seating.send("override", { target: id, field: "hidden", value });
  }

  /** A user who has no seat yet takes the character when they get one. */
  handOver(id: string, { granted, withdrawn }: Handover): void {
    const state = this.seating.table?.state;
    const { npc = true, owners = [] } = state?.characters[id] ?? {};
    if (!state || npc) return;
    const gone = seatsOf(state, withdrawn);
    const value = [...new Set([...owners.filter((seat) => !gone.includes(seat)), ...seatsOf(state, granted)])];
    if (value.join() !== owners.join()) this.seating.send("override", { target: id, field: "owners", value });
  }

  /** Says whether the fight began. */
  async begin(lineUp: { name: string; thing?: string }[]): Promise<boolean> {
    const unbound = lineUp.find(({ thing }) => !thing);
    if (unbound) this.unbound(unbound.name);
    const combatants = lineUp.flatMap(({ thing }) => thing ?? []);
    return !unbound && (await this.seating.send("combat.start", { combatants })) !== undefined;
  }

  join(name: string, combatant?: string): void {
    if (combatant) this.seating.send("combat.add", { combatant });
    else this.unbound(name);
  }

  leave(combatant: string): void {
    this.seating.send("combat.remove", { combatant });
  }

  end(): void {
    this.seating.send("combat.end", {});
  }

  /** Naming the turn that was on screen makes a double click, or two people's clicks, end only that one. */
  async next({ round, turn, turns }: Tracker, toRound = round): Promise<void> {
    const fight = () => this.seating.table?.state.combat;
    // Next Turn on the last one standing asks for a new round too, where the table may have a second segment to play.
    const wholeRound = toRound > round && turns.slice((turn ?? -1) + 1).some(({ defeated }) => !defeated);
    let ending = turns[turn ?? -1]?.thing ?? fight()?.turn;
    while ((await this.seating.send("combat.next", { round, turn: ending })) && wholeRound) {
      if (fight()?.round !== round) return;
      ending = fight()?.turn;
    }
  }

  back(tracker: Tracker, round: number, turn: number | null): void {
    const value = round === tracker.round ? tracker.turns[turn ?? -1]?.thing : undefined;
    if (value) this.seating.send("override", { target: "combat", field: "turn", value });
    else this.warn(t("To go back a round, use Undo."));
  }

  initiative({ turns }: Tracker, combatant: string, initiative: number): void {
    const [before] = turns
      .filter((each) => each.thing !== combatant && (each.initiative ?? 0) <= initiative)
      .sort((one, other) => (other.initiative ?? 0) - (one.initiative ?? 0));
    const order = this.seating.table?.state.combat?.order ?? [];
    // Only the GM is told of an override to an order that has someone hidden in it, but everyone hears of a move.
    if (order.some((id) => !turns.some(({ thing }) => thing === id))) {
      this.seating.send("combat.move", { combatant, before: before?.thing });
      return;
    }
    const value = order.filter((id) => id !== combatant);
    value.splice(before?.thing ? value.indexOf(before.thing) : value.length, 0, combatant);
    this.seating.send("override", { target: "combat", field: "order", value });
  }

  private known(id: string): Thing | undefined {
    const thing = this.seating.table?.thing(id);
    if (!thing) this.warn(t("That token's character is not at the table, or you are not connected."));
    return thing;
  }

  private unbound(name: string): void {
    this.warn(t("{name} is not at the table yet. Bind the token with the die on its HUD.", { name }));
  }

  private warn(text: string): void {
    this.seating.host.notify("warn", text);
  }
}
