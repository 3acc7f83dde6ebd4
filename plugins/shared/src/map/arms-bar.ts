import { html, nothing } from "lit";
import type { Table } from "../base/table.ts";
import { t } from "../base/words.ts";
import type { Thing } from "../client/messages.ts";
import { type Arms, armsOf, modesOf, weaponsOf } from "../combat/arms.ts";

interface Option {
  id: string;
  name: string;
}

/** The real menu lies unseen over its face, because iOS zooms in on one whose type is this small. */
function menu(label: string, options: Option[], now: string | undefined, pick: (id: string) => void, look = "") {
  return html`<span class="menu ${look}">
    <span aria-hidden="true">${options.find(({ id }) => id === now)?.name ?? label}</span>
    <select aria-label=${label} @change=${({ target }: Event) => pick((target as HTMLSelectElement).value)}>
      ${now ? nothing : html`<option value="" disabled selected>${label}</option>`}
      ${options.map(({ id, name }) => html`<option value=${id} .selected=${id === now}>${name}</option>`)}
    </select>
  </span>`;
}

/** Menus of someone's weapons and fire modes, and a button for each kind of grenade that they carry. */
export function armsBar(table: Table, person: Thing, choose: (arms: Arms) => void, take: (grenade: string) => void) {
  const { weapon, mode = "single" } = armsOf(table, person);
  const isGrenade = ({ id }: Option) => person.gear?.[id] && !person.weapons?.[id];
  const withAmmo = ({ id, name }: Option) => {
    const ammo = person.weapons?.[id]?.ammo;
    return { id, name: ammo === undefined ? name : `${name} (${ammo})` };
  };
  const [all, modes] = [weaponsOf(table, person), modesOf(table, person, weapon)];
  const weapons = all.filter((each) => !isGrenade(each)).map(withAmmo);
  const chooseMode = (id: string) => choose({ weapon, mode: id as Arms["mode"] });
  const grenade = ({ id, name }: Option) =>
    html`<button @click=${() => take(id)}>${name} ×${person.gear?.[id]}</button>`;
  return [
    menu(t("Weapon in hand"), weapons, weapon, (id) => choose({ weapon: id }), "weapon"),
    modes.length ? menu(t("Fire mode"), [{ id: "single", name: t("Single") }, ...modes], mode, chooseMode) : nothing,
    all.filter(isGrenade).map(grenade),
  ];
}
