// client/game: Foundry's globals, and the order in which it starts a world. Comments name their sources in the types.
import { canvas, configureWall, control, measure, Ruler, target } from "./canvas.js";
import { classes, connect, documents, listeners, load, randomId, send, start } from "./database.js";
import { colorsets, dice3d, throwers, thrown } from "./dice-so-nice.js";
import { collection, DEFAULT_TOKEN, Roll } from "./documents.js";
import { FilePicker } from "./dropping.js";
import { Hooks } from "./hooks.js";
import "./scenes.js";
import { ActorSheetV2, ApplicationV2, draw, showHud, ui } from "./screen.js";
import { tracker } from "./sidebar.js";
import { coreStatuses, otherStatuses, statusesFor } from "./statuses.js";
import { expandObject, expect, getProperty, merged, setProperty, strict } from "./strict.js";

const userId = location.search.slice(1);
const { generation, module, system, translations, settings: stored, sources } = await connect(userId);

// client/helpers/client-settings: only the `client` scope stays in the browser.
const modes = ["public", "gm", "blind", "self"].map((mode) => (generation >= 14 ? mode : `${mode}roll`));
const registered = { [generation >= 14 ? "core.messageMode" : "core.rollMode"]: { scope: "client", default: modes[0], choices: modes } };
function setting(key) {
  expect(registered[key], `${key} is not a registered setting`);
  return registered[key];
}
const menus = {};
const settings = strict("game.settings", {
  storage: new Map([["world", stored]]),
  registerMenu(namespace, name, { type }) {
    expect(type.prototype instanceof ApplicationV2, "A menu's type must be an application");
    menus[`${namespace}.${name}`] = type;
  },
  register(namespace, name, config) {
    registered[`${namespace}.${name}`] = config;
  },
  get(namespace, name) {
    const key = `${namespace}.${name}`;
    return (setting(key).scope === "client" ? JSON.parse(localStorage.getItem(key)) : stored[key]) ?? setting(key).default;
  },
  async set(namespace, name, value) {
    const key = `${namespace}.${name}`;
    if (setting(key).scope !== "client") return send("setting", { key, value });
    expect(setting(key).choices?.includes(value) ?? true, `${key} cannot be ${value}`);
    localStorage.setItem(key, JSON.stringify(value));
    Hooks.callAll("clientSettingChanged", key, value, {});
  },
});
listeners.setting = ({ key, value }) => {
  stored[key] = value;
  setting(key).onChange?.(value);
};

const socket = strict("game.socket", {
  emit(channel, data) {
    if (module.socket && channel === `module.${module.id}`) send("emit", { data });
  },
  on(channel, listener) {
    if (channel === `module.${module.id}`) listeners.emit = ({ data, user }) => listener(data, user);
  },
});

// common/abstract/type-data and common/data/fields
class NumberField {
  constructor({ initial }) {
    this.initial = () => initial;
  }
}
class SchemaField {
  constructor(fields) {
    this.initial = () => Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, field.initial()]));
  }
}
class TypeDataModel {
  static initial() {
    return new SchemaField(this.defineSchema()).initial();
  }
}

const words = translations.map(expandObject).reduce(merged);
const unlisted = new Set();
function has(key) {
  const known = typeof getProperty(words, key) === "string";
  if (!known) unlisted.add(key);
  return known;
}
const sheets = {};
const listed = (statuses) => (generation >= 14 ? Object.fromEntries(statuses.map((each) => [each.id, each])) : statuses);

Object.assign(window, {
  ...classes,
  Hooks,
  Roll,
  canvas,
  ui,
  CONST: strict("CONST", {
    DOCUMENT_OWNERSHIP_LEVELS: { NONE: 0, LIMITED: 1, OBSERVER: 2, OWNER: 3 },
    DEFAULT_TOKEN,
    GRID_TYPES: { SQUARE: 1 },
    TOKEN_DISPLAY_MODES: { HOVER: 30, ALWAYS: 50 },
    TOKEN_DISPOSITIONS: { HOSTILE: -1, NEUTRAL: 0, FRIENDLY: 1 },
  }),
  CONFIG: strict("CONFIG", { Canvas: { rulerClass: Ruler }, Token: { rulerClass: Ruler }, Actor: { dataModels: {}, trackableAttributes: {} }, sounds: { dice: "sounds/dice.wav" }, statusEffects: listed(coreStatuses) }),
  foundry: strict("foundry", {
    utils: strict("foundry.utils", { getProperty, setProperty, mergeObject: merged, randomID: randomId, expandObject }),
    abstract: { TypeDataModel },
    data: { fields: { NumberField, SchemaField } },
    applications: {
      api: { ApplicationV2 },
      sheets: { ActorSheetV2 },
      apps: { FilePicker, DocumentSheetConfig: { registerSheet: (_, scope, Sheet, { types }) => types.forEach((type) => (sheets[type] = { id: `${scope}.${Sheet.name}`, Sheet })) } },
    },
  }),
  game: strict("game", {
    release: { generation },
    version: `${generation}.0`,
    world: { id: "olympus" },
    system,
    modules: new Map([[module.id, Object.assign(module, { active: true })]]),
    i18n: { has, localize: (key) => getProperty(words, key) ?? key },
    settings,
    socket,
    dice3d,
    users: collection("User"),
    actors: collection("Actor"),
    scenes: Object.defineProperty(collection("Scene"), "active", { get: () => game.scenes.find(({ active }) => active) ?? null }),
    macros: collection("Macro"),
    combats: collection("Combat"),
    messages: collection("ChatMessage"),
    get user() {
      return game.users.get(userId);
    },
  }),
  // For the tests' own use.
  fake: {
    thrown,
    throwers,
    sheets,
    statusesFor,
    colorsets,
    showHud,
    configureWall,
    control,
    measure,
    target,
    tracker,
    FilePicker,
    openMenu: (key) => new menus[key]().render({ force: true }),
    unlisted,
    token: (name) => canvas.tokens.placeables.find(({ document }) => document.name === name),
    actor: (name) => game.actors.find((actor) => actor.name === name),
    // client/applications/sheets/user-config: the picker lists only what that user may observe.
    assignable: (user) => game.actors.filter((actor) => actor.testUserPermission(user, "OBSERVER")),
    assign(userId, name) {
      const user = game.users.get(userId);
      const actor = fake.assignable(user).find((each) => each.name === name);
      expect(actor, `${name} is not in the picker`);
      return user.update({ character: actor.id });
    },
    // client/applications/apps/document-ownership: its write skips the `pre` hooks.
    setOwnership: (name, ownership) => fake.actor(name).update({ ownership }, { noHook: true }),
    openSheet: (document) => new sheets[document.type].Sheet({ document }).render({ force: true }),
  },
});

for (const href of module.styles) document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: `/module/${href}` }));
for (const path of module.esmodules) await import(`/module/${path}`);
Hooks.callAll("init");
// As a system does when it brings its own conditions.
if (system.id === "other") CONFIG.statusEffects = listed(otherStatuses);
for (const [uuid, source] of Object.entries(sources)) {
  // An unlinked token's delta goes to the actor that came with the token.
  if (documents.has(uuid)) documents.get(uuid).receive(source);
  else load(uuid, source);
}
Hooks.callAll("setup");
draw();
start();
Hooks.callAll("ready");
Hooks.callAll("diceSoNiceReady", dice3d);
document.body.dataset.ready = "";
