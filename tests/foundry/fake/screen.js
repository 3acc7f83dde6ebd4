// client/applications and client/canvas: windows, the chat log, the token controls and the map.
import { isVisible, measurePath } from "./grid.js";
import { Hooks } from "./hooks.js";
import { expect, getProperty, strict } from "./strict.js";

const element = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);

export class ApplicationV2 {
  static DEFAULT_OPTIONS = {};
  #frame;

  constructor(options) {
    this.options = { ...this.constructor.DEFAULT_OPTIONS, ...options };
  }

  async render({ force } = {}) {
    if (!this.#frame && !force) return;
    const result = await this._renderHTML();
    if (!this.#frame) {
      const { classes, position, window } = this.options;
      this.#frame = element("section", { className: ["application", ...classes].join(" "), ariaLabel: window.title });
      this.#frame.append(element("header", { textContent: window.title }), element("div", { className: "window-content" }));
      for (const [side, size] of Object.entries(position)) this.#frame.style[side] = size === "auto" ? size : `${size}px`;
      document.body.append(this.#frame);
    }
    this._replaceHTML(result, this.#frame.lastChild);
  }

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
}

/** The encounter in the tracker: the first there is, until another is activated. */
export const tracker = { viewed: null };
Hooks.on("createCombat", (combat) => (tracker.viewed ??= combat));
Hooks.on("updateCombat", (combat, { active }) => active && (tracker.viewed = combat));

const placed = new Map();

/** A bar is drawn again when its actor is updated, but after `Actor#reset` only when that is asked for. */
function placeable(document) {
  const token = {
    document,
    stale: false,
    get actor() {
      return document.actor;
    },
    get isVisible() {
      return isVisible(document);
    },
    get center() {
      return { x: document.x + 50, y: document.y + 50 };
    },
    get bar() {
      const { value, max } = getProperty(document.actor.system, game.system.primaryTokenAttribute);
      return token.stale ? "stale" : max ? `${value}/${max}` : null;
    },
    renderFlags: {
      set({ refreshBars }) {
        token.stale &&= !refreshBars;
      },
    },
  };
  return strict("Token", token);
}

Hooks.on("updateActor", (actor) => {
  for (const token of actor.getActiveTokens()) token.stale = false;
});

const scene = () => game.scenes.find(({ active }) => active);

export const canvas = strict("canvas", {
  tokens: strict("canvas.tokens", {
    controlled: [],
    get placeables() {
      return [...placed.values()];
    },
  }),
  grid: strict("canvas.grid", {
    get units() {
      return scene().grid.units;
    },
    measurePath: (waypoints) => measurePath(waypoints, scene().grid),
  }),
});

const notify = (message) => document.querySelector("#notifications").append(element("li", { innerHTML: message }));
export const ui = strict("ui", { notifications: strict("ui.notifications", { info: notify, warn: notify }) });

export function showHud(object) {
  const hud = document.querySelector("#hud");
  hud.innerHTML = '<div class="col left"></div>';
  Hooks.callAll("renderTokenHUD", strict("TokenHUD", { object }), hud);
}

export function draw() {
  const place = (token) => placed.set(token.id, placeable(token));
  scene().tokens.contents.forEach(place);
  Hooks.on("createToken", place);

  const chat = document.querySelector("#chat");
  const post = (message) => chat.append(message.renderHTML());
  game.messages.contents.forEach(post);
  Hooks.on("createChatMessage", post);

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
