/** An input for any shape in the schema. An empty one gives `undefined`, which leaves the server its default. */
import { html, nothing, type TemplateResult } from "lit";
import { ifDefined } from "lit/directives/if-defined.js";
import { live } from "lit/directives/live.js";
import { ref } from "lit/directives/ref.js";
import { t, title } from "../base/words.ts";
import type { Args } from "../client/messages.ts";
import { readChosen } from "./files.ts";
import { dayAndTime } from "./game-time.ts";
import type { Option, Picker } from "./pickers.ts";
import { prose, resolved, type Schema, type Shape } from "./schema.ts";
import { idFor, isThreeWay } from "./values.ts";

export interface Field {
  schema: Schema;
  name: string;
  label: string;
  shape: Shape;
  value: unknown;
  set(value: unknown): void;
  picker?: Picker;
  required?: boolean;
  /** On an argument of a module: the picker for any shape inside it. */
  offer?(shape: Shape): Picker | undefined;
  /** The picker for a field inside it that goes by this name. */
  inner?(name: string, shape: Shape): Picker | undefined;
  /** What a menu calls leaving it unsaid. */
  unsaid?: string;
  /** Why the server would refuse an option, by its id. */
  refused?: Record<string, string>;
}

export const isUseful = ({ picker, required }: Field): boolean =>
  Boolean(required || !picker || picker.open || picker.places || picker.options.length);

const FILES: Record<string, string> = { toml: ".toml", json: ".json" };
const LONG_TEXT = 1000;
const isNumber = ({ type }: Shape) => type === "integer" || type === "number";
const inputOf = (event: Event) => event.target as HTMLInputElement;
const CHOICES: Record<string, Record<string, string>> = {
  reactions: {
    "when-it-helps": "Ask when it helps",
    ask: "Always ask",
    auto: "React as an NPC would",
    never: "Never react",
  },
};

function enumerated(shape?: Shape, field = ""): Option[] | undefined {
  const nameOf = (id: string) => (CHOICES[field]?.[id] ? t(CHOICES[field][id]) : title(id));
  return shape?.enum?.map((id) => ({ id: String(id), name: typeof id === "string" ? nameOf(id) : String(id) }));
}

export const optionsOf = ({ picker, shape, name }: Field): Option[] | undefined =>
  picker?.options ?? enumerated(shape, name);

export const labelOf = (name: string, { label }: Shape): string => (label ? t(label) : title(name));

function hint({ shape }: Field) {
  const help = prose(shape.description);
  return help ? html`<small>${t(help)}</small>` : nothing;
}

const reasonAgainst = ({ refused = {} }: Field, id: string) => (Object.hasOwn(refused, id) ? refused[id] : undefined);

/** One that is chosen already stays enabled. The form says why it would be refused. */
function menuOption(field: Field, { id, name }: Option, chosen = false) {
  const reason = chosen ? undefined : reasonAgainst(field, id);
  return html`<option value=${id} .selected=${live(chosen)} ?disabled=${Boolean(reason)}
    >${reason ? `${name} (${reason})` : name}</option>`;
}

export function control(field: Field): TemplateResult {
  const { shape, picker } = field;
  if (shape.format === "game-time") return group(field, dayAndTime(field), "fields");
  if (isThreeWay(shape)) return labelled(field, threeWay(field));
  if (shape.type === "boolean") return tick(field);
  if (shape.properties) return group(field, members(field), field.offer && "fields");
  if (field.offer && shape.propertyNames?.enum) return group(field, scores(field), "fields scores");
  if (shape.type === "object") return group(field, entries(field));
  if (shape.type === "array") return list(field);
  if (FILES[field.name]) return labelled(field, file(field));
  const options = optionsOf(field);
  if (options && !picker?.open) return labelled(field, menu(field, options));
  return labelled(field, isNumber(shape) ? number(field) : text(field));
}

const labelled = (field: Field, input: TemplateResult) =>
  html`<div class="field"><label><span>${field.label}</span>${input}</label>${hint(field)}</div>`;

const group = (field: Field, content: unknown, look = "row") =>
  html`<fieldset class="field" name=${field.name}>
    <legend>${field.label}</legend><div class=${look}>${content}</div>${hint(field)}
  </fieldset>`;

const checkbox = (label: string, checked: boolean, set: (checked: boolean) => void, refusal?: string) =>
  html`<label class="tick">
    <input type="checkbox" .checked=${live(checked)} ?disabled=${Boolean(refusal) && !checked}
      @change=${(event: Event) => set(inputOf(event).checked)} />${label}${refusal && html` <small>${refusal}</small>`}
  </label>`;

const tick = (field: Field) =>
  html`<div class="field alone">${checkbox(field.label, (field.value ?? field.shape.default) === true, field.set)}${hint(field)}</div>`;

function threeWay(field: Field) {
  const set = (id: unknown) => field.set(id === undefined ? undefined : id === "true");
  return menu({ unsaid: t("Leave as it is"), ...field, set }, [
    { id: "true", name: t("Yes") },
    { id: "false", name: t("No") },
  ]);
}

function menu(field: Field, options: Option[]) {
  const { label, shape, value, set, required, unsaid = "—" } = field;
  const usual = typeof shape.default === "string" ? shape.default : undefined;
  const chosen = String(value ?? usual ?? "");
  const choose = (event: Event) => {
    const id = inputOf(event).value;
    set(shape.enum?.find((each) => String(each) === id) ?? (id || undefined));
  };
  const blank = { id: usual ?? "", name: usual ? title(usual) : required ? t("Choose…") : unsaid };
  const all = options.some(({ id }) => id === blank.id) ? options : [blank, ...options];
  return html`<select aria-label=${label} ?required=${required} @change=${choose}>
    ${all.map((option) => menuOption(field, option, option.id === chosen))}
  </select>`;
}

/** Writes to an input only when it means something else, so that a half-typed `-` or `1.0` survives. */
function parsed(field: Field, shown: string, read: (text: string) => unknown) {
  const sync = (input?: Element) => {
    if (input instanceof HTMLInputElement && String(read(input.value) ?? "") !== String(field.value ?? "")) {
      input.value = shown;
    }
  };
  return { sync: ref(sync), onInput: (event: Event) => field.set(read(inputOf(event).value)) };
}

function number(field: Field) {
  const { shape, value, required } = field;
  const { sync, onInput } = parsed(field, String(value ?? ""), (text) => (text ? Number(text) : undefined));
  return html`<input type="number" ${sync} @input=${onInput} ?required=${required} min=${ifDefined(shape.minimum)}
    max=${ifDefined(shape.maximum)} step=${shape.type === "integer" ? 1 : "any"}
    placeholder=${String(shape.default ?? "")} />`;
}

/** Any words will do, and the options are suggested by name. */
function suggested(field: Field, picker: Picker) {
  const { name, value, required, shape } = field;
  const shown = picker.options.find(({ id }) => id === value)?.name ?? String(value ?? "");
  const { sync, onInput } = parsed(field, shown, (text) => idFor(text, picker));
  return html`<input ${sync} @input=${onInput} ?required=${required} maxlength=${ifDefined(shape.maxLength)}
      autocomplete="off" list=${name} />
    <datalist id=${name}>${picker.options.map((each) => html`<option value=${each.name}></option>`)}</datalist>`;
}

function text(field: Field) {
  const { shape, value, set, required, picker } = field;
  if (picker) return suggested(field, picker);
  const onInput = (event: Event) => set(inputOf(event).value || undefined);
  const shown = live(String(value ?? ""));
  if ((shape.maxLength ?? 0) > LONG_TEXT) {
    // Emptied notes are sent as empty, since leaving them out would keep the old ones.
    const write = (event: Event) => set(inputOf(event).value);
    return html`<textarea rows="3" .value=${shown} @input=${write} ?required=${required}
      maxlength=${ifDefined(shape.maxLength)}></textarea>`;
  }
  return html`<input .value=${shown} @input=${onInput} ?required=${required} maxlength=${ifDefined(shape.maxLength)}
    autocomplete="off" />`;
}

function file({ name, set, required }: Field) {
  const read = async (event: Event) => set(await readChosen(inputOf(event)));
  return html`<input type="file" accept=${ifDefined(FILES[name])} ?required=${required} @change=${read} />`;
}

function list(field: Field) {
  const item = resolved(field.schema, field.shape.prefixItems?.[0] ?? (field.shape.items || {}));
  if (field.picker?.places) return group(field, places(field, field.picker.places), "fields");
  if (field.picker) return group(field, field.picker.ticked ? ticks(field, field.picker) : chips(field, field.picker));
  return item.properties ? group(field, rows(field, item)) : labelled(field, series(field, item));
}

/** Faces need no spaces between them, since each is one digit. */
function readSeries(text: string, item: Shape): unknown[] | undefined {
  const words = text.match((item.maximum ?? 10) < 10 ? /[^\s,]/g : /[^\s,]+/g);
  return words?.map((word) => (isNumber(item) && !Number.isNaN(Number(word)) ? Number(word) : word));
}

function series(field: Field, item: Shape) {
  const shown = ((field.value ?? []) as unknown[]).join(" ");
  const { sync, onInput } = parsed(field, shown, (text) => readSeries(text, item));
  return html`<input ${sync} @input=${onInput} inputmode=${isNumber(item) ? "numeric" : "text"} autocomplete="off" />`;
}

function ticks(field: Field, { options }: Picker) {
  const chosen = (field.value ?? []) as string[];
  const ticked = new Set(chosen);
  const flip = (id: string, on: boolean) => field.set(on ? [...chosen, id] : chosen.filter((each) => each !== id));
  if (!options.length) return html`<span class="muted">${t("There is nothing to choose from.")}</span>`;
  return options.map(({ id, name }) => checkbox(name, ticked.has(id), (on) => flip(id, on), reasonAgainst(field, id)));
}

const removal = (name: string, remove: () => void) =>
  html`<button type="button" class="small" aria-label=${t("Remove {name}", { name })} @click=${remove}>
    ${name} ×
  </button>`;

function adder(field: Field, options: Option[] | undefined, add: (id: string) => void) {
  const { label } = field;
  const onChange = (event: Event) => {
    const input = inputOf(event);
    if (input.value) add(input.value);
    input.value = "";
  };
  if (!options) return html`<input aria-label=${label} placeholder=${t("Add…")} @change=${onChange} />`;
  return html`<select aria-label=${label} @change=${onChange}>
    <option value="">${t("Add…")}</option>
    ${options.map((option) => menuOption(field, option))}
  </select>`;
}

function places({ schema, label, value, set }: Field, offers: Option[][]) {
  const chosen = offers.map((_, place) => (value as unknown[] | undefined)?.[place]);
  return offers.map((options, place) =>
    control({
      schema,
      name: "",
      label: `${label} ${place + 1}`,
      shape: { type: "string" },
      value: chosen[place],
      set: (each) => set(chosen.with(place, each ?? "")),
      picker: options.length ? { options } : undefined,
      required: true,
    }),
  );
}

/** A map with a few known keys, as an input for each. */
function scores(field: Field) {
  const { propertyNames, additionalProperties } = field.shape;
  const properties = Object.fromEntries((propertyNames?.enum ?? []).map((key) => [key, additionalProperties || {}]));
  return members({ ...field, shape: { properties } });
}

function chips(field: Field, picker: Picker) {
  const [{ label, value, set }, { options, open }] = [field, picker];
  const chosen = (value ?? []) as string[];
  const option = (id: string) => options.find((each) => each.id === id);
  const rivals = (one: string, other: string) => one === other || (option(one)?.group ?? one) === option(other)?.group;
  const add = (id: string) => set([...chosen.filter((each) => !rivals(each, id)), id]);
  const other = { ...field, label: t("{label}: something else", { label }) };
  return [
    adder(field, options, add),
    open ? adder(other, undefined, (text) => add(idFor(text, picker) ?? text)) : nothing,
    chosen.map((id) => removal(option(id)?.name ?? title(id), () => set(chosen.filter((each) => each !== id)))),
  ];
}

function members({ schema, shape, value, set, offer, inner }: Field): TemplateResult[] {
  const record = (value ?? {}) as Args;
  const fields = Object.entries(shape.properties ?? {}).map(([name, each]): Field => {
    const member = resolved(schema, each);
    return {
      schema,
      name,
      label: labelOf(name, member),
      shape: member,
      value: record[name],
      set: (changed) => set({ ...record, [name]: changed }),
      picker: offer?.(member) ?? inner?.(name, member),
      inner,
    };
  });
  return fields.filter(isUseful).map(control);
}

function rows(field: Field, shape: Shape) {
  const items = (field.value ?? []) as Args[];
  const row = (value: Args, index: number) => html`<div class="row wide">
    ${members({ ...field, shape, value, set: (item) => field.set(items.with(index, item as Args)) })}
    ${removal(String(index + 1), () => field.set(items.toSpliced(index, 1)))}
  </div>`;
  const add = () => field.set([...items, {}]);
  return [items.map(row), html`<button type="button" class="small" @click=${add}>${t("Add…")}</button>`];
}

function entries(field: Field) {
  const { schema, shape, value, set, picker } = field;
  const map = (value ?? {}) as Args;
  const inner = resolved(schema, shape.additionalProperties || {});
  const options = picker?.options ?? enumerated(shape.propertyNames);
  const entry = (id: string) => {
    const name = options?.find((each) => each.id === id)?.name ?? title(id);
    const change = (each: unknown) => set({ ...map, [id]: each });
    const remove = () => set(Object.fromEntries(Object.entries(map).filter(([key]) => key !== id)));
    return html`<div class="row entry">
      ${control({ schema, name: "", label: name, shape: inner, value: map[id], set: change, required: isNumber(inner), inner: field.inner })}
      <button type="button" class="small" aria-label=${t("Remove {name}", { name })} @click=${remove}>×</button>
    </div>`;
  };
  return [Object.keys(map).map(entry), adder(field, options, (id) => set({ [id]: inner.properties && {}, ...map }))];
}
