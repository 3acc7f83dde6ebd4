import { batch, type Step, type Write } from "../mirror/step.ts";
import type { Host } from "../ports.ts";
import { Refusal, type Table, t } from "../shared.ts";
import { frameOf, type Link, linkIn } from "./frame.ts";
import { courseFor, makeScene, settle, useScene } from "./linking.ts";
import type { Scene, Scenes } from "./ports.ts";
import { createTokens, hideTokens, moveTokens, sendMoves, sendRemovals, type Tell } from "./tokens.ts";
import { drawWalls, forgetWalls, noteAlike, planWalls, sendWalls, type WallPlan } from "./walls.ts";

/** The GM is asked before more walls than this are deleted from a scene, as one Undo too many would have it. */
const FEW_WALLS = 20;
/** Refusals that say nothing of the command, which the mirror then tries again. */
const PASSING = new Set(["unavailable", "closed", "stale", "rate-limited"]);

/** Something that only the GM can decide. */
export interface Question {
  text: string;
  choices: { label: string; detail?: string; choose(): Promise<unknown> }[];
}

/** Keeps the table's map and its scene in step. Its steps are the mirror's, so one GM's tab runs them at a time. */
export class SceneSync {
  private planned?: { from: unknown[]; plan: WallPlan };
  /** It is not sent again until a wall changes. */
  private refusedPlan?: WallPlan;

  constructor(
    private readonly table: Table,
    private readonly scenes: Scenes,
    private readonly host: Host,
  ) {}

  /** Walls come before tokens, so that nobody sees through one that is still on its way. */
  get steps(): Step[] {
    const { table, tell } = this;
    const inFrame =
      (step: (link: Link, ...rest: Parameters<Step>) => Write[]): Step =>
      (...rest) => {
        const { link } = this;
        return link && isInFrame(link) ? step(link, ...rest) : [];
      };
    return [
      () => this.choose(),
      () => this.reframe(),
      inFrame((link) => this.sendWalls(link)),
      inFrame((link) => this.drawWalls(link)),
      inFrame((link) => sendMoves(table, link, tell)),
      inFrame((link) => sendRemovals(table, link, tell)),
      inFrame((link, { state }, world) => createTokens(state, link, world)),
      inFrame((link) => hideTokens(table, link)),
      inFrame((link) => moveTokens(table, link)),
    ];
  }

  get question(): Question | undefined {
    const { link } = this;
    if (courseFor(this.table, this.scenes).to === "ask") return this.whichMap();
    if (!link || link.scene.agreed.frame !== link.frame.key) return undefined;
    return isInFrame(link) ? this.whetherToDelete(link) : scaleOf(link) ? undefined : this.whichSize(link);
  }

  /** What the GM may do about the active scene, whether or not it needs deciding. */
  whichMap(): Question {
    const { table, scenes, link } = this;
    const [{ map, combat }, active] = [table.state, scenes.active()];
    const leave = (label: string) => ({ label, choose: () => settle(table, scenes) });
    if (active && link?.scene.id === active.id) {
      return { text: t("{scene} is the table's map.", { scene: active.name }), choices: [leave(t("Close"))] };
    }
    const shelving = t("The table's map and the NPCs on it are kept under Scenes, to come back to.");
    const use = active && {
      label: t("Use {scene}", { scene: active.name }),
      detail: map && (combat ? `${shelving} ${t("The fight ends.")}` : shelving),
      choose: () => this.use(active),
    };
    const make = map && {
      label: t("Make a scene of the table's map"),
      detail: t("Every browser in Foundry is then sent all its walls, secret doors too."),
      choose: () => this.attempt(() => makeScene(table, scenes, map)),
    };
    const back = link && {
      label: t("Go back to {scene}", { scene: link.scene.name }),
      choose: () => link.scene.activate(),
    };
    return {
      text: map ? t("The table's map is not the active scene.") : t("The table has no map."),
      choices: [back ?? make, use, leave(t("Keep them apart"))].flatMap((each) => each ?? []),
    };
  }

  /** An actor outlasts its NPC, who may have been shelved with another scene. */
  placed(scene: Scene, thing: string, name: string): void {
    if (this.link?.scene.id !== scene.id || this.table.thing(thing)) return;
    const advice = t(
      "{name} is not at the table. Go back to their scene and give them a token here first, or bind this one to a new NPC.",
      { name },
    );
    this.host.notify("warn", advice);
  }

  private whetherToDelete(link: Link): Question | undefined {
    const { dropped } = this.plan(link);
    if (dropped.length <= FEW_WALLS) return undefined;
    return {
      text: t("The table no longer has {count} walls of {scene}.", { count: dropped.length, scene: link.scene.name }),
      choices: [
        { label: t("Send them again"), choose: () => forgetWalls(link, dropped) },
        { label: t("Delete them here too"), choose: () => drawWalls(link, dropped) },
      ],
    };
  }

  private whichSize({ scene }: Link): Question {
    return {
      text: t("The table's map is no longer the shape of {scene}, so the two have stopped following each other.", {
        scene: scene.name,
      }),
      choices: [{ label: t("Give it the scene's size"), choose: () => scene.agree({ frame: "" }) }],
    };
  }

  private get link(): Link | undefined {
    return linkIn(this.scenes, this.table.state.map);
  }

  /** Says whether it took. */
  private async attempt(work: () => Promise<unknown>): Promise<boolean> {
    try {
      await work();
      return true;
    } catch (error) {
      if (!(error instanceof Refusal) || PASSING.has(error.code)) throw error;
      this.host.notify("warn", error.message);
      return false;
    }
  }

  private readonly tell: Tell = (op, args) => this.attempt(() => this.table.client.command(op, args));

  private async use(scene: Scene): Promise<void> {
    const [{ table, scenes, host }, frame, names] = [this, frameOf(scene), { scene: scene.name }];
    if (!frame) {
      return host.notify("warn", t("Set the grid units of {scene} to m, ft, yd, km or mi first.", names));
    }
    if (await this.attempt(() => useScene(table, scenes, scene, frame))) {
      host.notify("info", t("{scene} is the table's map.", names));
    }
    await scenes.settle({ scene: scene.id, source: table.state.map?.source ?? null });
  }

  private choose(): Write[] {
    const course = courseFor(this.table, this.scenes);
    if (course.to === "use") return [() => this.use(course.scene)];
    if (course.to === "activate") return [() => course.scene.activate()];
    return course.to === "settle" ? [() => settle(this.table, this.scenes)] : [];
  }

  /** A new scale on either side is passed to the other, so that the walls stay where they are on the picture. */
  private reframe(): Write[] {
    const { link, tell } = this;
    if (!link || isInFrame(link)) return [];
    const [{ scene, frame, map }, factor] = [link, scaleOf(link)];
    const before = scene.agreed.frame;
    if (before === frame.key) return factor ? [() => scene.setDistance(scene.geometry.distance * factor)] : [];
    const write = async () => {
      const isRescaled = factor && !frame.fits(map) && before?.startsWith(frame.rectangle);
      if (isRescaled) await tell("map.scale", { factor: 1 / factor });
      const now = this.table.state.map ?? map;
      const regridded = before && Math.abs((now.grid ?? 0) - frame.size.grid) > frame.scale;
      if (regridded || !frame.fits(now)) await tell("map.set", frame.size);
      await scene.agree({ frame: frame.key });
    };
    return [write];
  }

  /** Thousands of walls are compared only when one may have changed. */
  private plan(link: Link): WallPlan {
    const from = [link.map.walls, link.map.source, this.scenes.revision];
    if (!this.planned?.from.every((each, place) => each === from[place]))
      this.planned = { from, plan: planWalls(link) };
    return this.planned.plan;
  }

  private sendWalls(link: Link): Write[] {
    const plan = this.plan(link);
    const send = async () => {
      if (!(await this.attempt(() => sendWalls(this.table.client, link, plan)))) this.refusedPlan = plan;
    };
    return plan.toTable.length && plan !== this.refusedPlan ? [send] : [];
  }

  private drawWalls(link: Link): Write[] {
    const { toCanvas, dropped, alike } = this.plan(link);
    const wanted = dropped.length > FEW_WALLS ? toCanvas : [...toCanvas, ...dropped];
    return [...batch(wanted, (all) => drawWalls(link, all)), ...batch(alike, (all) => noteAlike(link, all))];
  }
}

const isInFrame = ({ scene, frame, map }: Link) => scene.agreed.frame === frame.key && frame.fits(map);

/** How many times the scene's size the map is, if it has the scene's shape. */
function scaleOf({ frame, map }: Link): number | undefined {
  const factor = map.width / frame.size.width;
  return frame.fits(map, factor) ? factor : undefined;
}
