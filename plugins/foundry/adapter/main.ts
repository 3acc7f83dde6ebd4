import { App } from "../src/app.ts";
import { Edits } from "../src/edits.ts";
import { translateWith, visibilityChanged } from "../src/shared.ts";
import { wordKey } from "../src/text.ts";
import { bench, registerSelfTest } from "./bench.ts";
import { unbindCopies } from "./bindings.ts";
import { board } from "./board.ts";
import { registerCanvas } from "./canvas.ts";
import { scenes } from "./canvas-scenes.ts";
import { redrawBars, registerCompanion } from "./companion.ts";
import { addButtons, joinChat } from "./controls.ts";
import { dropping, receiveDrops } from "./dropping.ts";
import { host } from "./host.ts";
import { addPrivateRows } from "./private-rows.ts";
import { isCompanion, registerSettings } from "./settings.ts";
import { addStatuses, dropCoreStatuses } from "./statuses.ts";
import { vetoFigureEdits, vetoTrackerEdits } from "./vetoes.ts";
import { isMirrored, world } from "./world.ts";

const MIRRORED = ["Actor", "Token", "ActiveEffect", "Combat", "Combatant"] as const;

Hooks.once("init", () => {
  const app = new App(host, board, world, scenes, dropping, bench);
  translateWith((english) => (game.i18n.has(wordKey(english)) ? game.i18n.localize(wordKey(english)) : english));
  registerSettings({ place: () => app.seating.start(), bar: () => app.worldChanged() });
  Object.assign(game.modules.get("d6table") ?? {}, { api: app.macros });
  if (isCompanion()) {
    registerCompanion(app);
    dropCoreStatuses();
  }
  joinChat(app);
  addPrivateRows(app);
  addButtons(app);
  registerCanvas(app);
  unbindCopies();
  receiveDrops(app.drops);
  registerSelfTest(() => app.macros.selfTest());
  vetoFigureEdits((thing) => new Edits(app.seatingFor(thing)));
  vetoTrackerEdits(app.edits);

  // A system may replace the whole list during `init`.
  Hooks.once("setup", addStatuses);

  Hooks.once("ready", () => {
    const changed = (...details: unknown[]) => {
      if (isCompanion()) redrawBars(app);
      // Each of these hooks ends with the write's options and its user.
      if (!isMirrored(details.at(-2) as object)) app.worldChanged();
    };
    for (const name of MIRRORED) {
      for (const verb of ["create", "update", "delete"] as const) Hooks.on(`${verb}${name}`, changed);
    }
    Hooks.on("updateUser", (user, changes) => user.isSelf && "character" in changes && app.takeAssignedCharacter());
    Hooks.on("clientSettingChanged", visibilityChanged);
    if (isCompanion()) app.seating.watch(() => redrawBars(app));
    app.start();
  });
});
