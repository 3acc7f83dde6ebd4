// client/data/client-backend: a write runs its `pre` hooks in this browser alone, goes to the server, and comes back to
// every browser. An update's hook sees it whole, and only then is it cut down to what differs.
import { Hooks } from "./hooks.js";
import { difference, expandObject, expect, merged } from "./strict.js";

export const documents = new Map();
export const classes = {};
export const listeners = {};
const unanswered = new Map();
let socket;
/** News that arrives while the world is loading waits for this. */
export let start;
const started = new Promise((resolve) => (start = resolve));
let requests = 0;

export const randomId = () => Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => (byte + 256).toString(16).slice(1)).join("");
const wire = (value) => JSON.parse(JSON.stringify(value));
const typeOf = (uuid) => uuid.split(".").at(-2);

export function connect(user) {
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/socket?${user}`);
  return new Promise((welcomed) => {
    socket.onmessage = ({ data }) => {
      const { kind, ...message } = JSON.parse(data);
      if (kind === "world") welcomed(message);
      else if (kind === "answer") started.then(() => unanswered.get(message.id)(message.error));
      else started.then(() => listeners[kind]?.(message));
    };
  });
}

export function send(kind, message) {
  const id = ++requests;
  socket.send(JSON.stringify({ kind, id, ...message }));
  return new Promise((resolve, reject) => unanswered.set(id, (error) => (error ? reject(new Error(error)) : resolve())));
}

export function load(uuid, source) {
  const parent = documents.get(uuid.split(".").slice(0, -2).join(".")) ?? null;
  const document = classes[typeOf(uuid)].make(source, parent);
  documents.set(uuid, document);
  if (typeOf(uuid) === "Token" && !source.actorLink) documents.set(document.actor.uuid, document.actor);
  return document;
}

listeners.write = ({ action, sources, changes, options, user }) => {
  for (const [uuid, source] of Object.entries(sources)) {
    const document = action === "create" ? load(uuid, source) : documents.get(uuid);
    if (action === "delete") for (const each of typeOf(uuid) === "Wall" ? [uuid] : documents.keys()) if (each.startsWith(uuid)) documents.delete(each);
    if (action === "update") document.receive(source);
    Hooks.callAll(`${action}${typeOf(uuid)}`, document, ...(action === "update" ? [changes[uuid]] : []), options, user);
  }
};

async function write(action, entries, options) {
  if (entries.length) await send("write", { action, changes: Object.fromEntries(entries), options });
  return entries.map(([uuid]) => documents.get(uuid));
}

export async function create(type, parent, data, options = {}) {
  const allowed = wire(data).flatMap((each) => {
    const _id = options.keepId ? (each._id ?? randomId()) : randomId();
    expect(/^[A-Za-z0-9]{16}$/.test(_id), `${_id} is not a document id`);
    const document = classes[type].make(classes[type].filled({ ...each, _id }), parent);
    return Hooks.call(`preCreate${type}`, document, each, options, game.user.id) ? [[document.uuid, document._source]] : [];
  });
  return write("create", allowed, options);
}

export async function update(pairs, options = {}) {
  const allowed = pairs.flatMap(([document, data]) => {
    const changes = expandObject(wire(data));
    if (!document.beforeUpdate(changes, options)) return [];
    if (!options.noHook && !Hooks.call(`preUpdate${typeOf(document.uuid)}`, document, changes, options, game.user.id)) return [];
    classes[typeOf(document.uuid)].filled(merged(document._source, changes));
    document.clean(changes);
    const differing = difference(document._source, changes);
    return differing ? [[document.uuid, differing]] : [];
  });
  return write("update", allowed, options);
}

export async function remove(doomed, options = {}) {
  const allowed = doomed.filter((each) => Hooks.call(`preDelete${typeOf(each.uuid)}`, each, options, game.user.id));
  return write("delete", allowed.map(({ uuid }) => [uuid, {}]), options);
}
