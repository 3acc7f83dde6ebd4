// A fake that answered `undefined` to whatever it had not heard of would let a mistyped call pass.

export const strict = (name, target) =>
  new Proxy(target, {
    get(object, key, receiver) {
      if (typeof key === "symbol" || key === "then" || key in object) return Reflect.get(object, key, receiver);
      throw new Error(`The fake Foundry has no ${name}.${key}`);
    },
  });

export function expect(condition, complaint) {
  if (!condition) throw new Error(complaint);
}

const isMap = (value) => value?.constructor === Object;

export function merged(target, changes) {
  if (!isMap(changes)) return typeof changes === "object" ? structuredClone(changes) : changes;
  const result = { ...(isMap(target) ? target : {}) };
  for (const [key, value] of Object.entries(changes)) result[key] = merged(result[key], value);
  return result;
}

/** What of `changes` is not already so in `source`. */
export function difference(source, changes) {
  if (!isMap(changes) || !isMap(source)) return JSON.stringify(source) === JSON.stringify(changes) ? undefined : changes;
  const differing = Object.entries(changes)
    .map(([key, value]) => [key, difference(source[key], value)])
    .filter(([, value]) => value !== undefined);
  return differing.length ? Object.fromEntries(differing) : undefined;
}

// common/utils/helpers
export const getProperty = (object, path) => path.split(".").reduce((inner, key) => inner?.[key], object);

export function setProperty(object, path, value) {
  const keys = path.split(".");
  const last = keys.pop();
  keys.reduce((inner, key) => (inner[key] ??= {}), object)[last] = value;
}

export function expandObject(flat) {
  if (!isMap(flat)) return flat;
  const result = {};
  for (const [path, value] of Object.entries(flat)) setProperty(result, path, merged(getProperty(result, path), expandObject(value)));
  return result;
}

// common/utils/collection
export class Collection {
  constructor(list, get) {
    Object.assign(this, { list, get });
  }
  get contents() {
    return this.list();
  }
  has = (id) => this.get(id) !== undefined;
  find = (test) => this.contents.find(test);
  filter = (test) => this.contents.filter(test);
  some = (test) => this.contents.some(test);
}
