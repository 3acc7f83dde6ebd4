/** What a tool in the map's toolbar is given, and what it may do. Every length is in metres. */
import type { TableElement } from "../base/element.ts";
import type { Sending } from "../base/sender.ts";
import type { Table } from "../base/table.ts";
import type { Args, Point, SeenMap } from "../client/messages.ts";
import type { Op } from "../forms/schema.ts";
import type { Commands } from "../generated/schema.ts";
import type { Token } from "./scene.ts";

/** The milliseconds between questions to the server about something that is being dragged. */
export const DRAG_PACE = 80;

/** A mouse, a finger or the keyboard's cursor, and what is under it. */
export interface Pointer {
  at: Point;
  thing?: string;
  /** The nearest wall or door within a fingertip. */
  wall?: string;
  shift: boolean;
  alt: boolean;
  /** The second tap of a double tap. */
  again: boolean;
}

export interface Drag {
  move(to: Pointer): void;
  drop(at: Pointer): void;
  /** Escape was pressed, or a second finger came down to pinch. */
  cancel(): void;
}

/** The map is drawn again after each of these is called, so a tool keeps its state in plain fields. */
export interface Tool {
  readonly id: string;
  readonly label: string;
  /** The `d` of a stroked path in a box of 24 by 24. */
  readonly icon: string;
  /** A letter that picks the tool. */
  readonly shortcut?: string;
  /** It is for the GM, and shows in the toolbar under Prepare. */
  readonly prepares?: boolean;
  /** Whether to show it in the toolbar now. */
  offered?(): boolean;
  /** Called as the pointer goes down, before it is known to be a drag or a tap. With no `Drag`, dragging pans. */
  grab?(from: Pointer): Drag | undefined;
  tap?(at: Pointer): void;
  /** With nothing, the pointer has left the map. */
  hover?(over?: Pointer): void;
  /** Says whether it used the key. An Escape that it does not use goes back to the first tool. */
  key?(event: KeyboardEvent): boolean;
  /** Something was dropped on the map. Every tool is asked, in use or not, until one says that it took it. */
  receive?(data: DataTransfer, at: Point): boolean;
  /** SVG in metres, drawn over the walls and under the tokens. */
  overlay?(): unknown;
  /** As `overlay`, but drawn over the tokens. */
  labels?(): unknown;
  /** HTML at the foot of the map. */
  panel?(): unknown;
  enter?(): void;
  leave?(): void;
}

/** What aiming is drawn on: the map, or Foundry's canvas. It can host a `LiveQuery`. */
export interface Surface extends TableElement {
  readonly table: Table;
  /** The metres that one pixel of the screen covers. */
  readonly pixel: number;
  /** The things that are drawn, each with its place. */
  readonly tokens: readonly Token[];
  /** Gives the result if the command took. A refusal is shown in the server's words. */
  command<Name extends Op>(op: Name, args: Commands[Name], how?: Sending): Promise<Args | undefined>;
}

export interface MapView extends Surface {
  readonly map: SeenMap;
  /** The ids of the selected things. */
  selection: readonly string[];
  /** The middle of what is on the screen. */
  readonly centre: Point;
  /** Where a point of the window is, or nothing if it is outside the map's frame. */
  pointAt(clientX: number, clientY: number): Point | undefined;
  /** The character whose sheet is open. */
  readonly character?: string;
  /** Pans as little as it takes to bring a point into view. */
  reveal(at: Point): void;
  use(tool: string): void;
  /** Opens a page of the journal. */
  openPage(page: string): void;
  /** Opens the form of an attack, which has every option. */
  attackForm(attacker: string, target: string): void;
}
