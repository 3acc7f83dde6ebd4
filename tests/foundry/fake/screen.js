// client/applications: windows, the chat box and the token controls.
import { drawCanvas } from "./canvas.js";
import { acceptDrops, onDrop } from "./dropping.js";
import { Hooks } from "./hooks.js";
import { chat, drawSidebar, sidebar, tracker } from "./sidebar.js";
import { expect, strict } from "./strict.js";

const element = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);

export class ApplicationV2 {
  static DEFAULT_OPTIONS = {};
  #frame;

  constructor(options) {
    this.options = { ...this.constructor.DEFAULT_OPTIONS, ...options, window: { ...this.constructor.DEFAULT_OPTIONS.window, ...options?.window } };
  }

  async render({ force } = {}) {
    if (!this.#frame && !force) return;
    const result = await this._renderHTML();
    if (!this.#frame) {
      const { classes, position, window } = this.options;
      this.#frame = element("section", { className: ["application", ...classes].join(" "), ariaLabel: window.title });
      this.#frame.append(element("header", { textContent: window.title }), element("div", { className: "window-content" }));
      for (const { action, label } of window.controls ?? []) {
        this.#frame.firstChild.append(element("button", { textContent: game.i18n.localize(label), onclick: () => this.options.actions[action].call(this) }));
      }
      this._onFirstRender(this.#frame);
      for (const [side, size] of Object.entries(position)) this.#frame.style[side] = size === "auto" ? size : `${size}px`;
      document.body.append(this.#frame);
    }
    this._replaceHTML(result, this.#frame.lastChild);
  }

  _onFirstRender() {}

  async close() {
    this.#frame?.remove();
    this.#frame = undefined;
  }
}

export class ActorSheetV2 extends ApplicationV2 {
  constructor({ document }) {
    super({ window: { title: document.name } });
    this.actor = document;
    Hooks.on("updateActor", (actor) => actor === document && this.render());
  }

  _onFirstRender(frame) {
    onDrop(frame, (data) => Hooks.call("dropActorSheetData", this.actor, this, data));
  }
}

const notify = (message) => document.querySelector("#notifications").append(element("li", { innerHTML: message }));
export const ui = strict("ui", { chat, sidebar, notifications: strict("ui.notifications", { info: notify, warn: notify }) });

export function showHud(object) {
  const hud = document.querySelector("#hud");
  hud.innerHTML = '<div class="col left"></div>';
  Hooks.callAll("renderTokenHUD", strict("TokenHUD", { object }), hud);
}

export function draw() {
  drawCanvas();

  drawSidebar();
  acceptDrops();

  const input = document.querySelector("#message");
  input.addEventListener("keydown", ({ key }) => {
    if (key !== "Enter") return;
    const typed = game.release.generation >= 14 ? element("p", { textContent: input.value }).outerHTML : input.value;
    if (Hooks.call("chatMessage", {}, typed, {})) ChatMessage.createDocuments([{ author: game.user.id, content: typed }]);
    input.value = "";
  });

  const tokens = { tools: {} };
  Hooks.callAll("getSceneControlButtons", { tokens });
  for (const { title, button, visible, onChange } of Object.values(tokens.tools)) {
    expect(button, "A tool that is not a button would stay pressed");
    if (visible) document.querySelector("#controls").append(element("button", { textContent: title, onclick: onChange }));
  }
  document.querySelector("#controls").append(element("button", { textContent: "Next Turn", onclick: () => tracker.viewed.nextTurn() }));
  Hooks.callAll("renderPlayers", {}, document.querySelector("#players"));

  // client/helpers/interaction/keyboard-manager: a key is a hotkey unless the document's active element is a field.
  window.hotkeys = [];
  window.addEventListener("keydown", ({ key }) => document.activeElement.matches("input, select, textarea") || hotkeys.push(key));
}
