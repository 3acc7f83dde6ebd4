import type { Seating } from "../seating.ts";
import { type Point, t } from "../shared.ts";
import { type Link, linkTo } from "./frame.ts";
import type { Pixel, Scene, Scenes, SceneWall } from "./ports.ts";
import { doorOf } from "./walls.ts";

/**
 * What a player does on the canvas is stopped in their own browser, and asked of the table first. So a move that is
 * refused never shows them what was round the corner. Each method says whether it has taken the matter over.
 */
export class PlayerMoves {
  constructor(
    private readonly seating: Seating,
    private readonly scenes: Scenes,
  ) {}

  /** The token walks as far as the table says that it got, which may be to a wall that nobody had seen. */
  walk(scene: Scene, id: string, centres: Pixel[]): boolean {
    const token = scene.tokens().find((each) => each.id === id);
    if (!token?.onLevel || (this.seating.table?.thing(token.thing) === undefined && this.isOnline)) return false;
    return this.ask(scene, async ({ frame }) => {
      const via = centres.map((centre) => frame.toMetres(centre));
      const moved = await this.seating.send("move", { thing: token.thing, to: via.pop() ?? null, via });
      const path = ((moved?.path ?? []) as Point[]).map((point) => frame.toPixel(point));
      if (path.length) await scene.moveToken(id, path.length > 1 ? path.slice(1) : path);
    });
  }

  /** The GM's tab then opens it on the canvas. */
  workDoor(scene: Scene, wall: SceneWall, open: boolean): boolean {
    return this.ask(scene, ({ map }) => this.seating.send("door.set", { door: doorOf(wall, map), open }));
  }

  private get isOnline(): boolean {
    return this.seating.light === "online";
  }

  /** Nothing is kept to be sent later, by when the fight may have moved on. */
  private ask(scene: Scene, send: (link: Link) => Promise<unknown>): boolean {
    if (this.isOnline) {
      const link = linkTo(scene, this.seating.table?.state.map);
      if (link) send(link);
      return link !== undefined;
    }
    const { source } = this.scenes.settled();
    if (!source || source !== scene.agreed.source) return false;
    this.seating.host.notify("warn", t("You are not connected to the d6table server."));
    return true;
  }
}
