/** The module's places in Foundry's own interface. */
import type { App } from "../src/app.ts";
import { WILD_DIE } from "../src/dice.ts";
import { t } from "../src/shared.ts";
import { chatCommand } from "../src/text.ts";
import { bindable } from "./bindings.ts";

export function joinChat({ macros, windows }: App): void {
  Hooks.on("chatMessage", (_, typed) => {
    const command = chatCommand(typed);
    if (command) macros.roll(command);
    else if (command === "") macros.open();
    return command === undefined;
  });

  Hooks.on("renderChatMessageHTML", (message, html) => {
    const entries = message.flags.d6table?.entries;
    // A player can put any flags on a message in their name, but Foundry's server notes who wrote it last.
    const writer = game.users.get(message._stats.lastModifiedBy ?? "");
    if (entries && writer?.isGM) html.querySelector(".message-content")?.replaceChildren(windows.card(entries));
  });

  Hooks.once("diceSoNiceReady", (dice3d) => {
    const colours = { foreground: "#10181e", background: "#ffbf47", outline: "none", edge: "#8a5200" };
    dice3d.addColorset({ name: WILD_DIE, description: t("Wild Die"), category: "d6table", ...colours });
  });
}

function hudButton(icon: string, label: string, action: () => void): HTMLElement {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "control-icon" });
  button.title = button.ariaLabel = label;
  button.append(Object.assign(document.createElement("i"), { className: `fa-solid ${icon}` }));
  button.addEventListener("click", action);
  return button;
}

export function addButtons({ macros, windows, overlay }: App): void {
  let light: HTMLElement | undefined;
  Hooks.on("renderPlayers", (_, html) => {
    light ??= windows.light();
    html.prepend(light);
  });

  Hooks.on("getSceneControlButtons", ({ tokens }) => {
    if (!tokens) return;
    const add = (name: string, title: string, icon: string, onChange: () => void, visible = true) => {
      const order = Object.keys(tokens.tools).length;
      tokens.tools[name] = { name, title, icon: `fa-solid ${icon}`, order, button: true, visible, onChange };
    };
    add("d6table", t("Open the table"), "fa-dice-d6", () => macros.open());
    add("d6tableAttack", t("Attack the target"), "fa-gun", () => macros.attack());
    add("d6tableGrenade", t("Throw a grenade"), "fa-bomb", () => overlay.ground?.takeGrenade());
    add("d6tableMap", t("Choose the table's map"), "fa-map", () => overlay.ask(), game.user.isGM);
    add("d6tableCatalogue", t("Open the catalogue"), "fa-boxes-stacked", () => windows.catalogue());
    add("d6tableUndo", t("Undo at the table"), "fa-rotate-left", () => macros.undo(), game.user.isGM);
  });

  Hooks.on("renderTokenHUD", (hud, html) => {
    const [actor, column] = [hud.object?.actor, html.querySelector(".col.left")];
    if (!actor || !column) return;
    const selected = () => new Set([actor, ...(canvas.tokens?.controlled.flatMap((token) => token.actor ?? []) ?? [])]);
    const bind = () => windows.bind([...selected()].map(bindable));
    if (game.user.isGM) column.append(hudButton("fa-dice-d6", t("Bind to the table"), bind));
    if (!bindable(actor).thing) return;
    column.append(
      hudButton("fa-id-card", t("Sheet"), () => windows.openSheet(bindable(actor))),
      hudButton("fa-image-portrait", t("Portrait"), () => windows.portrait(bindable(actor))),
    );
  });
}
