import { html, nothing, svg } from "lit";
import { t } from "../../base/words.ts";
import type { Point, SeenWall } from "../../client/messages.ts";
import { isDoor, radiusOf, type Token } from "../scene.ts";
import { boxAround, dot, line, metresBetween, metresToLine, outline } from "../shapes.ts";
import type { Drag, MapView, Pointer, Tool } from "../tool.ts";
import { choices, SIDES, WALL_KINDS } from "./choices.ts";
import { onGrid, snapped } from "./snapping.ts";

/** In pixels. */
const HANDLE_REACH = 14;

/** Selects things, a wall or a zone, and moves, changes or removes what is selected. */
export class Arrange implements Tool {
  readonly id = "arrange";
  readonly label = t("Select");
  readonly icon = "M4 4h4m4 0h4m4 0v4M4 8v4m0 4v4h4m4-8 9 3.5-4 1.5-1.5 4z";
  readonly shortcut = "s";
  readonly prepares = true;
  private wall?: string;
  private zone?: string;
  /** What the drag in progress shows. */
  private dragged: { box?: Point[]; offset?: Point; points?: Point[] } = {};

  constructor(private readonly view: MapView) {}

  private get selected(): Token[] {
    return this.view.tokens.filter(({ id }) => this.view.selection.includes(id));
  }

  tap({ thing, wall, at, shift }: Pointer): void {
    const { view } = this;
    const others = shift ? view.selection.filter((id) => id !== thing) : [];
    view.selection = thing && !(shift && view.selection.includes(thing)) ? [...others, thing] : others;
    this.wall = thing ? undefined : wall;
    this.zone = thing || wall ? undefined : this.zoneAt(at);
  }

  grab(from: Pointer): Drag {
    const corner = this.cornerAt(from.at);
    if (corner >= 0) return this.reshape(corner);
    return from.thing ? this.carry(from.thing) : this.lasso(from);
  }

  key({ key }: KeyboardEvent): boolean {
    if (key === "Delete" || key === "Backspace") this.remove();
    else if (key.toLowerCase() === "d" && this.selected.length) this.duplicate();
    else return false;
    return true;
  }

  leave(): void {
    this.wall = this.zone = undefined;
  }

  labels() {
    const { view, dragged } = this;
    const points = dragged.points ?? view.map.walls[this.wall ?? ""]?.points ?? [];
    const area = dragged.box ?? view.map.zones[this.zone ?? ""]?.points ?? [];
    const [dx, dy] = dragged.offset ?? [0, 0];
    const ghost = (token: Token) =>
      svg`<circle class="area" cx=${token.at[0] + dx} cy=${token.at[1] + dy} r=${radiusOf(token, view.pixel)}></circle>`;
    return svg`<path class="guide" d=${line(points)}></path>${points.map((at) => dot(view, at))}
      <path class="area" d=${outline(area)}></path>${dragged.offset ? this.selected.map(ghost) : nothing}`;
  }

  panel() {
    const { view, selected } = this;
    const [wall, zone] = [view.map.walls[this.wall ?? ""], view.map.zones[this.zone ?? ""]];
    if (!selected.length && !wall && !zone) {
      return html`<small>${t("Tap a token, a wall or a zone. Drag a box to select several tokens.")}</small>`;
    }
    return html`<div class="row">
      ${selected.length ? this.forThings(selected) : nothing} ${wall && this.wall ? this.forWall(this.wall, wall) : nothing}
      ${zone ? html`<b>${view.table.listedName("situations", zone.situation)}</b>` : nothing}
      <button class="small" @click=${() => this.remove()}>${t("Remove")}</button>
    </div>`;
  }

  private forThings(selected: Token[]) {
    const { view } = this;
    const things = selected.map(({ id }) => id);
    const [sides, hidden] = [new Set(selected.map(({ side }) => side)), selected.every(({ thing }) => thing.hidden)];
    const side = sides.size === 1 ? (selected[0]?.side ?? undefined) : undefined;
    return html`<b>${selected.length > 1 ? t("{count} selected", { count: selected.length }) : selected[0]?.thing.name}</b>
      ${selected.some(({ side }) => side) ? choices("Side", SIDES, side, (side) => view.command("group.set", { things, side })) : nothing}
      <button class="small" @click=${() => view.command("group.set", { things, hidden: !hidden })}>${t(hidden ? "Reveal" : "Hide")}</button>
      <button class="small" @click=${() => this.duplicate()}>${t("Duplicate")}</button>`;
  }

  private forWall(id: string, wall: SeenWall) {
    const { view } = this;
    const toggle = (field: "open" | "locked", name: string) =>
      html`<button class="small" aria-pressed=${Boolean(wall[field])}
        @click=${() => view.command("door.set", { door: id, [field]: !wall[field] })}>${name}</button>`;
    return html`${choices("Kind", WALL_KINDS, wall.kind, (kind) => view.command("wall.set", { wall: id, kind }))}
      ${isDoor(wall) ? html`<div class="choices">${toggle("open", t("Open"))}${toggle("locked", t("Locked"))}</div>` : nothing}`;
  }

  private async duplicate(): Promise<void> {
    const result = await this.view.command("group.duplicate", { things: this.selected.map(({ id }) => id) });
    if (result) this.view.selection = Object.values(result.ids as Record<string, string>);
  }

  private remove(): void {
    const { view, wall, zone, selected } = this;
    if (wall && wall in view.map.walls) view.command("wall.remove", { wall });
    else if (zone && zone in view.map.zones) view.command("zone.remove", { zone });
    else if (selected.length) view.command("group.remove", { things: selected.map(({ id }) => id) });
  }

  /** Of those whose bounds hold the point, the one with the nearest edge. */
  private zoneAt([x, y]: Point): string | undefined {
    const around = Object.entries(this.view.map.zones).filter(([, { points }]) => {
      const { left, top, right, bottom } = boxAround(points);
      return left <= x && x <= right && top <= y && y <= bottom;
    });
    return around.sort(([, a], [, b]) => metresToLine([x, y], a.points) - metresToLine([x, y], b.points))[0]?.[0];
  }

  private cornerAt(at: Point): number {
    const points = this.view.map.walls[this.wall ?? ""]?.points ?? [];
    return points.findIndex((corner) => metresBetween(at, corner) <= HANDLE_REACH * this.view.pixel);
  }

  /** A drag that shows `preview` as it goes, and goes on showing it until `finish` has its answer. */
  private drag(preview: (to: Pointer) => Arrange["dragged"], finish: (shown: Arrange["dragged"]) => unknown): Drag {
    const cancel = () => {
      this.dragged = {};
      this.view.requestUpdate();
    };
    const move = (to: Pointer) => {
      this.dragged = preview(to);
    };
    const drop = async (at: Pointer) => {
      move(at);
      await finish(this.dragged);
      cancel();
    };
    return { move, drop, cancel };
  }

  /** The first and last corners of a closed wall are one, and move together. */
  private reshape(corner: number): Drag {
    const { view, wall = "" } = this;
    const before = view.map.walls[wall]?.points ?? [];
    const moved = (to: Point) => before.map((each) => (String(each) === String(before[corner]) ? to : each));
    return this.drag(
      (to) => ({ points: moved(snapped(view, to)) }),
      ({ points }) => view.command("wall.set", { wall, points }),
    );
  }

  private carry(thing: string): Drag {
    const { view } = this;
    const [x, y] = view.tokens.find(({ id }) => id === thing)?.at ?? [0, 0];
    return this.drag(
      (to) => {
        if (!view.selection.includes(thing)) view.selection = [thing];
        const [toX, toY] = onGrid(view, to);
        return { offset: [toX - x, toY - y] };
      },
      ({ offset: [dx, dy] = [0, 0] }) => {
        const along = this.selected.map(({ id }) => id).filter((id) => id !== thing);
        return view.command("move", { thing, to: [x + dx, y + dy], along });
      },
    );
  }

  private lasso({ at: from, shift }: Pointer): Drag {
    const { view } = this;
    return this.drag(
      ({ at: to }) => ({ box: [from, [to[0], from[1]], to, [from[0], to[1]]] }),
      ({ box = [] }) => {
        const { left, top, right, bottom } = boxAround(box);
        const inside = view.tokens.filter(({ at: [x, y] }) => left <= x && x <= right && top <= y && y <= bottom);
        view.selection = [...new Set([...(shift ? view.selection : []), ...inside.map(({ id }) => id)])];
        this.leave();
      },
    );
  }
}
