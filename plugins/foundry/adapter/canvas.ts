/**
 * The canvas's hooks. A move is vetoed in `preMoveToken` and its waypoints read as Crucible does, and the rulers are
 * extended as dnd5e extends the token's.
 *
 * Not confirmed: that `preUpdateToken` sees `x` and `y` for every kind of move, that a ruler's label is made from its
 * waypoint's `measurement` alone, and which of Foundry's own layers the overlay's `z-index` puts it between.
 */
import type { App } from "../src/app.ts";
import { linkTo } from "../src/canvas/frame.ts";
import { randomId, t } from "../src/shared.ts";
import { thingOfToken } from "./bindings.ts";
import { centreOf, OPEN, portOf, scenes, settingsFor, wallOf, writtenByPlayer } from "./canvas-scenes.ts";
import { isMirrored } from "./world.ts";

const { getProperty, setProperty } = foundry.utils;

export function registerCanvas(app: App): void {
  const unlisted = { config: false, type: Object, default: {}, scope: "world" } as const;
  game.settings.register("d6table", "settled", { ...unlisted, onChange: () => app.canvasChanged() });
  markPlacings();
  vetoPlayers(app);
  offerLowWalls();
  // A system sets its own rulers during `init`.
  Hooks.once("setup", () => straightenRulers(app));
  Hooks.once("ready", () => watch(app));
}

function watch(app: App): void {
  const noteWriter = (id: string | null, user: string) =>
    game.users.get(user)?.isGM ? writtenByPlayer.delete(id ?? "") : writtenByPlayer.add(id ?? "");
  Hooks.on("updateWall", (wall, _, __, user) => void noteWriter(wall.id, user));
  Hooks.on("updateToken", (token, { flags }, _, user) => void (flags?.d6table && noteWriter(token.id, user)));
  for (const verb of ["create", "update", "delete"] as const) {
    for (const name of ["Scene", "Wall", "Token"] as const) {
      Hooks.on(`${verb}${name}`, () => {
        if (name !== "Token") scenes.revision++;
        app.canvasChanged();
      });
    }
  }
  Hooks.on("createToken", (token, options, user) => {
    const thing = thingOfToken(token);
    const isByHand = game.user.isGM && user === game.user.id && !isMirrored(options);
    if (thing && isByHand && token.parent) app.overlay.sync?.placed(portOf(token.parent), thing, token.name);
  });
  const redraw = () => app.overlay.redraw();
  for (const hook of ["canvasReady", "controlToken", "targetToken"] as const) Hooks.on(hook, redraw);
  // The stage's transform is brought up to date when it is next drawn.
  Hooks.on("canvasPan", () => void requestAnimationFrame(() => app.overlay.ground?.requestUpdate()));
  Hooks.on("canvasTearDown", () => void requestAnimationFrame(redraw));
  document.body.append(app.overlay);
}

/** A GM may put a token anywhere, connected or not. The mark tells whichever tab is writing that the table has yet to hear of it. */
function markPlacings(): void {
  const byGm = (options: object) => game.user.isGM && !isMirrored(options);
  Hooks.on("preCreateToken", (token, _, options) => {
    if (byGm(options) && token.flags.d6table?.told) token.updateSource({ flags: { d6table: { moved: randomId() } } });
  });
  Hooks.on("preUpdateToken", (token, changes, options) => {
    const moves = (["x", "y"] as const).some((axis) => (changes[axis] ?? token._source[axis]) !== token._source[axis]);
    if (moves && byGm(options) && token.parent?.flags.d6table?.source)
      setProperty(changes, "flags.d6table.moved", randomId());
  });
}

function vetoPlayers({ playerMoves }: App): void {
  Hooks.on("preMoveToken", (token, { origin, passed, pending, chain }, options) => {
    if (game.user.isGM || isMirrored(options) || chain.length || !token.parent) return true;
    const stops = [...passed.waypoints, ...pending.waypoints].filter(({ intermediate }) => !intermediate);
    if (stops.every(({ x, y }) => x === origin.x && y === origin.y)) return true;
    return !playerMoves.walk(
      portOf(token.parent),
      token.id ?? "",
      stops.map((stop) => centreOf(token, stop)),
    );
  });
  Hooks.on("preUpdateWall", (wall, { ds }) => {
    if (game.user.isGM || ds === undefined || !wall.parent || !wallOf(wall).shape) return true;
    return !playerMoves.workDoor(portOf(wall.parent), wallOf(wall), ds === OPEN);
  });
}

function offerLowWalls(): void {
  const make = <Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties: object, ...children: Node[]) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  Hooks.on("renderWallConfig", ({ document: wall, id }, html) => {
    const name = "flags.d6table.low";
    if (html.querySelector(`[name="${name}"]`)) return;
    const box = make("input", { type: "checkbox", name, id: `${id}-low`, checked: wall.flags.d6table?.low === true });
    const hint = t("It gives cover to whoever is within 2 m, and takes 2 m more to cross. It does not block sight.");
    const group = make(
      "div",
      { className: "form-group" },
      make("label", { htmlFor: box.id, textContent: t("Low wall") }),
      make("div", { className: "form-fields" }, box),
      make("p", { className: "hint", textContent: hint }),
    );
    html.querySelector('[name="move"]')?.closest(".form-group")?.after(group);
  });
  Hooks.on("preUpdateWall", (wall, changes, options) => {
    const low = getProperty(changes, "flags.d6table.low");
    if (isMirrored(options) || low === undefined || low === (wall.flags.d6table?.low ?? false)) return;
    const { door, ...settings } = settingsFor(low ? "low" : "wall");
    Object.assign(changes, settings, low && { door });
  });
}

interface Measured {
  distance: number;
  cost: number;
  euclidean: number;
}
type Waypoint = { measurement: Measured & { backward: Measured | null } };
type RulerClass = new (...given: never[]) => { _getWaypointLabelContext(waypoint: Waypoint, state: object): unknown };

/** Foundry counts squares, even with exact diagonals. On the table's map its rulers show the straight line that the rules use. */
function straightenRulers({ seating }: App): void {
  const straight = (measured: Measured) => ({ ...measured, distance: measured.euclidean, cost: measured.euclidean });
  for (const config of [CONFIG.Canvas, CONFIG.Token] as unknown as { rulerClass: RulerClass }[]) {
    config.rulerClass = class extends config.rulerClass {
      override _getWaypointLabelContext(waypoint: Waypoint, state: object) {
        if (!linkTo(scenes.viewed(), seating.table?.state.map)) return super._getWaypointLabelContext(waypoint, state);
        const { backward } = waypoint.measurement;
        const measurement = { ...straight(waypoint.measurement), backward: backward && straight(backward) };
        return super._getWaypointLabelContext({ ...waypoint, measurement }, state);
      }
    };
  }
}
