import { actingFor } from "./aim.ts";
import type { Board } from "./ports.ts";
import type { Seating } from "./seating.ts";
import { type Args, type Commands, type Queries, readRoll, type State, t, visibilityOf } from "./shared.ts";
import type { Windows } from "./ui/windows.ts";

/** What macros and other modules may call, and what the chat command and the scene controls are made of. */
export class Macros {
  readonly #seating: Seating;
  readonly #board: Board;
  readonly #windows: Windows;
  #calling = false;

  constructor(seating: Seating, board: Board, windows: Windows) {
    this.#seating = seating;
    this.#board = board;
    this.#windows = windows;
  }

  /** The table as this user sees it. */
  get state(): State | undefined {
    return this.#seating.table?.state;
  }

  /** Rolls `4D`, `4D tn 5` or `firearms vs 3 # a label`. A skill is the selected token's, or else the user's character's. */
  async roll(text: string, more: Commands["roll"] & Commands["roll.tn"] = {}): Promise<Args | undefined> {
    const { table } = this.#seating;
    const [line = "", ...label] = text.split("#");
    const { subject, kind, against } = readRoll(line.trim());
    const skill = /^\d/.test(subject) ? undefined : subject.toLowerCase().replace(/\s+/g, "-");
    const character = skill === undefined ? undefined : (more.character ?? this.#acting());
    if (skill !== undefined && !character) return undefined;
    const args = {
      ...(character ? { character, skill } : { dice: subject }),
      label: label.join("#").trim() || undefined,
      visibility: table && visibilityOf(table),
      ...more,
    };
    return kind === "tn"
      ? this.#send("roll.tn", { tn: against, ...args })
      : this.#send("roll", { difficulty: against, ...args });
  }

  /** Attacks the targeted token, or sprays several. With no arguments, it opens the form to do so. */
  async attack(args?: Partial<Commands["attack"]>): Promise<Args | undefined> {
    const attacker = args?.attacker ?? this.#acting();
    if (!attacker) return undefined;
    if (!args) return void this.#windows.attack(attacker);
    const { map, catalog } = this.#seating.seated();
    if (args.at) return this.#send("attack", { attacker, ...args });
    const target = args.target ?? map?.targeted();
    if (!target) return void this.#seating.host.notify("warn", t("Target a token first."));
    const isSettled =
      args.target || (args.mode ?? "spray") !== "spray" || catalog.gear[args.weapon ?? ""]?.blast?.length;
    const spray = isSettled ? undefined : map?.spray(target);
    return this.#send("attack", {
      attacker,
      target,
      distance: map?.metresBetween(attacker, target),
      ...spray,
      ...args,
    });
  }

  async undo(): Promise<void> {
    await this.#send("undo", {});
  }

  open(): void {
    this.#windows.panel();
  }

  /** Plays the licence holder's checklist, shows the report and gives its text. */
  selfTest(): Promise<string> {
    return this.#windows.runSelfTest();
  }

  /** Any command. Unlike the others, it rejects with the server's refusal and shows nothing. */
  async command<Op extends keyof Commands>(op: Op, args: Commands[Op]): Promise<Args> {
    return this.#seating.seated().client.command(op, args);
  }

  async query<Op extends keyof Queries>(op: Op, args: Queries[Op]): Promise<unknown> {
    return this.#seating.seated().client.query(op, args);
  }

  /** A macro that is run again before it is answered counts once. One that asks for the same twice in one go means it. */
  #send<Op extends keyof Commands>(op: Op, args: Commands[Op]): Promise<Args | undefined> {
    const repeatable = this.#calling;
    this.#calling = true;
    queueMicrotask(() => {
      this.#calling = false;
    });
    return this.#seating.send(op, args, { repeatable });
  }

  #acting(): string | undefined {
    const { table, host } = this.#seating;
    const thing = table && actingFor(table, this.#board);
    if (!table) host.notify("warn", t("You are not connected to the d6table server."));
    else if (!thing) host.notify("warn", t("Select a token that is bound to a character first."));
    return thing?.pilot ?? thing?.id;
  }
}
