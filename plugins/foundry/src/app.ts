import { battlemap } from "./aim.ts";
import { announcePrivateEntries, popUpPrompts } from "./alerts.ts";
import { PlayerMoves } from "./canvas/moves.ts";
import { Overlay } from "./canvas/overlay.ts";
import type { Scenes } from "./canvas/ports.ts";
import { SceneSync } from "./canvas/sync.ts";
import { Edits } from "./edits.ts";
import { Macros } from "./macros.ts";
import { Mirror } from "./mirror/mirror.ts";
import type { Board, Host, World } from "./ports.ts";
import { Seating } from "./seating.ts";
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
  private mirror?: Mirror;
  private table?: Table;

  constructor(
    private readonly host: Host,
    private readonly board: Board,
    private readonly world: World,
    private readonly scenes: Scenes,
  ) {
    this.seating = new Seating(host);
    this.windows = new Windows(this.seating, board);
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
    this.mirror?.stop();
    const sync = table && this.host.user.isGm ? new SceneSync(table, this.scenes, this.host) : undefined;
    this.overlay.sync = sync;
    this.mirror = table && sync && new Mirror(table.client, this.world, sync.steps);
    if (!table) return;
    table.map = battlemap(this.board, table);
    this.followRollMode(table);
    this.takeWaitingCharacters(table);
  }
}
