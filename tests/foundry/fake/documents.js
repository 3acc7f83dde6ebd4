// client/documents and common/documents. A field that is not listed here is refused.
import { classes, create, documents, remove, update } from "./database.js";
import { Hooks } from "./hooks.js";
import { Collection, expect, getProperty, merged, strict } from "./strict.js";

export function collection(type, parent = null) {
  const list = () => [...documents.values()].filter((each) => each.documentName === type && (each.parent?.uuid ?? null) === (parent?.uuid ?? null));
  return strict(`${type}s`, new Collection(list, (id) => documents.get([parent?.uuid, type, id].filter(Boolean).join("."))));
}

export class Document {
  static get implementation() {
    return this;
  }
  static filled(data) {
    const { fields } = this;
    for (const key of Object.keys(data)) expect(key in fields || /^(_id|_stats|flags)$/.test(key), `${this.name} has no ${key}`);
    return merged({ _id: null, flags: {}, ...fields }, data);
  }
  static make(source, parent) {
    const document = strict(this.name, Object.assign(new this(), { parent, documentName: this.name, _source: null }));
    document.receive(source);
    return document;
  }
  static createDocuments(data, options) {
    return create(this.name, null, data, options);
  }
  static updateDocuments(changes, options) {
    return update(changes.map((each) => [collection(this.name).get(each._id), each]), options);
  }

  get id() {
    return this._source._id;
  }
  get uuid() {
    return [this.parent?.uuid, this.documentName, this.id].filter(Boolean).join(".");
  }
  receive(source) {
    this._source = classes[this.documentName].filled(source);
    this.reset();
  }
  reset() {
    Object.assign(this, structuredClone(this._source));
  }
  clean() {}
  beforeUpdate() {
    return true;
  }
  updateSource(changes) {
    this.receive(merged(this._source, changes));
  }
  toObject() {
    return structuredClone(this._source);
  }
  update(changes, options) {
    return update([[this, changes]], options);
  }
  delete(options) {
    return remove([this], options);
  }
  createEmbeddedDocuments(type, data, options) {
    return create(type, this, data, options);
  }
  updateEmbeddedDocuments(type, changes, options) {
    return update(changes.map((each) => [collection(type, this).get(each._id), each]), options);
  }
  deleteEmbeddedDocuments(type, ids, options) {
    return remove(ids.map(collection(type, this).get), options);
  }
}

class User extends Document {
  static fields = { name: "", role: 1, character: null, hotbar: {} };
  // common/constants: the role that has each permission by default.
  can(permission) {
    const least = { FILES_BROWSE: 2, MACRO_SCRIPT: 1 }[permission];
    expect(least, `${permission} is not a permission`);
    return this._source.role >= least;
  }
  assignHotbarMacro(macro, slot) {
    expect(slot >= 1 && slot <= 50, "There is no such slot");
    return this.update({ hotbar: { [slot]: macro.id } });
  }
  reset() {
    Object.assign(this, { name: this._source.name, isGM: this._source.role >= 3, targets: new Set() });
  }
  get isSelf() {
    return this.id === game.user.id;
  }
  get character() {
    return game.actors.get(this._source.character) ?? null;
  }
}

export const DEFAULT_TOKEN = "icons/svg/mystery-man.svg";
export const TOKEN = { texture: { src: DEFAULT_TOKEN }, width: 1, height: 1, lockRotation: false, actorLink: false, disposition: -1, displayName: 0, displayBars: 0, sight: { enabled: false, range: 0 } };

class Actor extends Document {
  static fields = { name: "", type: "", img: DEFAULT_TOKEN, system: {}, ownership: { default: 0 }, prototypeToken: TOKEN };
  static get TYPES() {
    return ["base", ...Object.keys(game.system.documentTypes.Actor)];
  }
  static filled(data) {
    expect(game.system.documentTypes.Actor[data.type], `The system has no actor type ${data.type}`);
    const initial = CONFIG.Actor.dataModels[data.type]?.initial() ?? { attributes: { hp: { value: null, max: null } } };
    return super.filled(merged({ system: initial }, data));
  }
  // The other system's points are dnd5e's: stored as null until they are set, and never below 0.
  clean({ system }) {
    const hp = system?.attributes?.hp;
    if (hp?.value < 0) hp.value = 0;
  }
  testUserPermission(user, level) {
    return user.isGM || (this.ownership[user.id] ?? this.ownership.default) >= CONST.DOCUMENT_OWNERSHIP_LEVELS[level];
  }
  get token() {
    return this.parent;
  }
  get effects() {
    return collection("ActiveEffect", this);
  }
  // An unlinked token's actor is its base actor under the token's delta.
  receive(source) {
    super.receive(this.token ? merged(game.actors.get(this.token.actorId)._source, source) : source);
  }
  reset() {
    super.reset();
    const Model = CONFIG.Actor.dataModels[this.type];
    if (Model) this.system = Object.assign(new Model(), this.system, { parent: this });
    if (Model) this.system.prepareDerivedData();
    else for (const part of ["value", "max"]) this.system.attributes.hp[part] ??= 10;
    for (const token of this.getActiveTokens()) token.stale = true;
  }
  async getTokenDocument(data = {}, { parent = null } = {}) {
    return classes.Token.make(merged({ name: this.name, ...this.prototypeToken, actorId: this.id }, data), parent);
  }
  getActiveTokens() {
    return canvas.tokens.placeables.filter(({ document }) => document.actor?.uuid === this.uuid);
  }
  // What the token HUD does with a number typed into a bar.
  modifyTokenAttribute(attribute, value, isDelta) {
    const bar = getProperty(this.system, attribute);
    return this.update({ [`system.${attribute}.value`]: Math.max(0, Math.min(isDelta ? bar.value + value : value, bar.max)) });
  }
  async toggleStatusEffect(id) {
    const effect = await ActiveEffect.fromStatusEffect(id);
    const present = this.effects.filter((each) => (effect.id ? each.id === effect.id : each.statuses.has(id)));
    if (present.length) return remove(present);
    return create("ActiveEffect", this, [effect.toObject()], { keepId: true });
  }
}

class ActiveEffect extends Document {
  static fields = { name: "", img: "", statuses: [] };
  static async fromStatusEffect(id) {
    const status = Object.values(CONFIG.statusEffects).find((each) => each.id === id);
    expect(status, `${id} is not in CONFIG.statusEffects`);
    const { id: _, hud: __, ...data } = status;
    return ActiveEffect.make({ ...data, statuses: [id] }, null);
  }
  reset() {
    super.reset();
    this.statuses = new Set(this.statuses);
  }
}

class Combat extends Document {
  static fields = { scene: null, active: false, round: 0, turn: null };
  /** A system may sort the tracker its own way. */
  static compare = (one, other) => (other.initiative ?? -Infinity) - (one.initiative ?? -Infinity) || (one.id > other.id ? 1 : -1);
  get turns() {
    return collection("Combatant", this).contents.sort(Combat.compare);
  }
  startCombat() {
    return this.update({ round: 1, turn: 0 });
  }
  nextTurn() {
    const turn = (this.turn ?? -1) + 1;
    return turn < this.turns.length ? this.update({ round: this.round, turn }, { direction: 1 }) : this.nextRound();
  }
  nextRound() {
    return this.update({ round: this.round + 1, turn: this.turn === null ? null : 0 }, { direction: 1 });
  }
  previousTurn() {
    const first = !this.turn;
    return this.update({ round: this.round - Number(first), turn: (first ? this.turns.length : this.turn) - 1 }, { direction: -1 });
  }
}

class Combatant extends Document {
  static fields = { name: "", initiative: null, defeated: false, tokenId: null, sceneId: null, actorId: null };
  reset() {
    super.reset();
    this.name ||= this.token?.name;
  }
  get token() {
    return game.scenes.get(this.sceneId)?.tokens.get(this.tokenId) ?? null;
  }
  get actor() {
    return this.token?.actor ?? game.actors.get(this.actorId) ?? null;
  }
  // What the tracker's skull does.
  async toggleDefeated() {
    await this.update({ defeated: !this.defeated });
    await this.actor?.toggleStatusEffect("dead");
  }
}

// client/dice/roll: a roll is rebuilt from its terms, and one not marked as evaluated would be rolled again.
export class Roll {
  static fromJSON(json) {
    const { class: name, formula, terms, total, evaluated } = JSON.parse(json);
    expect(name === "Roll" && formula && Number.isFinite(total), "That is not a roll");
    expect(evaluated && terms.every((term) => term.evaluated), "Foundry would roll this again");
    expect(terms.every((term, place) => term.class === (place % 2 ? "OperatorTerm" : "Die")), "Terms must alternate");
    return strict("Roll", { total, dice: terms.filter((term) => term.class === "Die") });
  }
}

class ChatMessage extends Document {
  static fields = { author: null, speaker: {}, content: "", rolls: [], sound: null, whisper: [], blind: false, timestamp: null };
  static filled(data) {
    for (const part of Object.keys(data.speaker ?? {})) expect(/^(alias|actor|token|scene)$/.test(part), `A speaker has no ${part}`);
    return super.filled({ timestamp: Date.now(), ...data });
  }
  // Every browser has a whisper. Those it is not for are still shown that one was made, if it has a roll.
  get visible() {
    return !this.whisper.length || this.rolls.length > 0 || [this.author.id, ...this.whisper].includes(game.user.id);
  }
  reset() {
    super.reset();
    this.author = game.users.get(this.author);
    this.rolls = this.rolls.map(Roll.fromJSON);
  }
  // Unlike Foundry, this does not clean the content, so any markup that gets in will run.
  async renderHTML() {
    const html = document.createElement("li");
    html.dataset.messageId = this.id;
    html.innerHTML = `<header></header><div class="message-content">${this.content}</div>`;
    html.firstChild.textContent = this.speaker.alias ?? this.author.name;
    Hooks.callAll("renderChatMessageHTML", this, html, {});
    return html;
  }
}

Object.assign(classes, { User, Actor, ActiveEffect, Combat, Combatant, ChatMessage });
