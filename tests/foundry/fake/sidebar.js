// client/applications/sidebar: the chat log and the combat tracker, with the classes that dnd5e looks for in 13 and 14.
import { Hooks } from "./hooks.js";
import { strict } from "./strict.js";

/** The sidebar starts collapsed, on the chat tab. */
export const sidebar = strict("ui.sidebar", { expanded: false });
export const chat = strict("ui.chat", { active: true });

/** The encounter in the tracker: the first there is for the viewed scene or for none, until another is activated. */
export const tracker = strict("CombatTracker", { viewed: null });

/** Each drawing replaces the whole list. A player is not shown a hidden combatant, although their browser has it. */
function drawTracker() {
  const { viewed } = tracker;
  const list = Object.assign(document.createElement("ol"), { className: "combat-tracker" });
  for (const [place, { id, name }] of (viewed?.turns ?? []).entries()) {
    const row = Object.assign(document.createElement("li"), { className: `combatant ${place === viewed.turn ? "active" : ""}`, textContent: name });
    row.dataset.combatantId = id;
    list.append(row);
  }
  const html = document.querySelector("#combat");
  html.replaceChildren(list);
  Hooks.callAll("renderCombatTracker", tracker, html, {}, {});
}

export function drawSidebar() {
  const shown = (combat) => !combat._source.scene || combat._source.scene === canvas.scene?.id;
  tracker.viewed = game.combats.find((each) => shown(each) && each.active) ?? game.combats.find(shown) ?? null;
  Hooks.on("createCombat", (combat) => shown(combat) && (tracker.viewed ??= combat));
  Hooks.on("updateCombat", (combat, { active }) => active && (tracker.viewed = combat));
  Hooks.on("deleteCombat", (combat) => tracker.viewed === combat && (tracker.viewed = null));
  for (const verb of ["create", "update", "delete"]) for (const type of ["Combat", "Combatant"]) Hooks.on(verb + type, drawTracker);
  drawTracker();

  const log = document.querySelector(".chat-log");
  const rowOf = ({ id }) => log.querySelector(`[data-message-id="${id}"]`);
  // The log is drawn first, and its messages arrive in it afterwards.
  Hooks.callAll("renderChatLog", chat, document.querySelector("aside"), {}, {});
  const post = async (message) => message.visible && log.append(await message.renderHTML());
  game.messages.contents.forEach(post);
  Hooks.on("createChatMessage", post);
  Hooks.on("updateChatMessage", async (message) => rowOf(message)?.replaceWith(await message.renderHTML()));
  Hooks.on("deleteChatMessage", (message) => rowOf(message)?.remove());
}
