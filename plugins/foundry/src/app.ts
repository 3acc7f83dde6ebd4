import { battlemap } from "./aim.ts";
import { announcePrivateEntries, popUpPrompts } from "./alerts.ts";
import { PlayerMoves } from "./canvas/moves.ts";
import { Overlay } from "./canvas/overlay.ts";
import type { Scenes } from "./canvas/ports.ts";
import { SceneSync } from "./canvas/sync.ts";
import { Drops, startDrag } from "./drops.ts";
import { Edits } from "./edits.ts";
import { Macros } from "./macros.ts";
import { Mirror } from "./mirror/mirror.ts";
import type { Bench, Board, Dropping, Host, World } from "./ports.ts";
import { Seating } from "./seating.ts";
import { isScratch } from "./self-test/scratch.ts";
import { SelfTest } from "./self-test/self-test.ts";
import { noticeFoundryPresses } from "./sender.ts";
import { keepVisibilityIn, type Table } from "./shared.ts";
import { keepQuestionKeysFromFoundry } from "./ui/hotkeys.ts";
import { mount } from "./ui/seated.ts";
import { Windows } from "./ui/windows.ts";

/** The module's parts, put together. */
export class App {
  readonly seating: Seating;
  readonly windows: Windows;
  readonly macros: Macros;
  readonly edits: Edits;
  readonly playerMoves: PlayerMoves;
  readonly overlay: Overlay;
  readonly drops: Drops;
  private readonly selfTest: SelfTest;
  private mirror?: Mirror;
  private table?: Table;

  constructor(
    private readonly host: Host,
    private readonly board: Board,
    private readonly world: World,
    private readonly scenes: Scenes,
    dropping: Dropping,
    bench: Bench,
  ) {
    this.seating = new Seating(host);
    this.drops = new Drops(this.seating, world, dropping);
    this.selfTest = new SelfTest(this.seating, world, bench);
    this.windows = new Windows(this.seating, board, this.drops, this.selfTest);
    this.macros = new Macros(this.seating, board, this.windows);
    this.edits = new Edits(this.seating);
    this.playerMoves = new PlayerMoves(this.seating, scenes);
    this.overlay = mount(Overlay, { seating: this.seating, windows: this.windows, board, scenes });
  }

  start(): void {
    const { seating, windows } = this;
    noticeFoundryPresses();
    keepQuestionKeysFromFoundry();
    popUpPrompts(seating, windows);
    announcePrivateEntries(seating);
    seating.watch(() => this.followSeat());
    addEventListener("pagehide", () => this.mirror?.release());
    seating.start();
    if (this.host.user.isGm && seating.light === "unlinked") windows.panel();
  }

  /** The seat that a token answers to: the self-test's own answer to its scratch encounter. */
  seatingFor(thing?: string): Seating {
    return (isScratch(thing) && this.selfTest.seating) || this.seating;
  }

  worldChanged(): void {
    this.mirror?.poke();
  }

  canvasChanged(): void {
    this.worldChanged();
    this.overlay.redraw();
  }

  /** The character that Foundry has just assigned to a player is theirs at the table too, or they are told why not. */
  takeAssignedCharacter(): void {
    const { table } = this;
    const character = table?.state.characters[this.board.assigned() ?? ""];
    if (table?.client.role !== "player" || !character || table.commands(character)) return;
    this.seating.send("character.take", { character: character.id });
  }

  /** On sitting down, a player takes whatever Foundry gave them beforehand, if it is still free. */
  private takeWaitingCharacters({ client, state }: Table): void {
    if (client.role !== "player") return;
    for (const id of new Set([this.board.assigned() ?? "", ...this.board.granted()])) {
      const { npc = true, owners = [] } = state.characters[id] ?? {};
      if (!npc && !owners.length) this.seating.send("character.take", { character: id });
    }
  }

  private followRollMode(table: Table): void {
    const { host } = this;
    const get = () => {
      const mode = host.rollMode();
      return mode === "self" ? "gm" : mode;
    };
    keepVisibilityIn(table, { get, set: host.setRollMode });
  }

  private followSeat(): void {
    const { table } = this.seating;
    if (table === this.table) return;
    this.table = table;
    const figures = () => this.world.figures().filter(({ thing }) => !isScratch(thing));
    this.mirror?.stop();
    const sync = table && this.host.user.isGm ? new SceneSync(table, this.scenes, this.host) : undefined;
    this.overlay.sync = sync;
    this.mirror = table && sync && new Mirror(table.client, { ...this.world, figures }, sync.steps);
    if (!table) return;
    table.map = battlemap(this.board, table);
    table.dragShortcut = (event, shortcut) => startDrag(event, { shortcut });
    this.followRollMode(table);
    this.takeWaitingCharacters(table);
  }
}
