import { html, nothing } from "lit";
import type { Table } from "../base/table.ts";
import { t } from "../base/words.ts";
import type { Thing } from "../client/messages.ts";
import { type Arms, armsOf, modesOf, weaponsOf } from "../combat/arms.ts";

const chosen = ({ target }: Event) => (target as HTMLSelectElement).value;

/** Menus of someone's weapons and fire modes, and a button for each kind of grenade that they carry. */
export function armsBar(table: Table, person: Thing, choose: (arms: Arms) => void, take: (grenade: string) => void) {
  const { weapon, mode = "single" } = armsOf(table, person);
  const isGrenade = (id: string) => person.gear?.[id] && !person.weapons?.[id];
  const [all, modes] = [weaponsOf(table, person), modesOf(table, person, weapon)];
  const option = (now?: string) => (each: { id: string; name: string }) => {
    const ammo = person.weapons?.[each.id]?.ammo;
    return html`<option value=${each.id} .selected=${each.id === now}>${each.name}${ammo === undefined ? "" : ` (${ammo})`}</option>`;
  };
  const modeMenu = html`<select aria-label=${t("Fire mode")}
    @change=${(event: Event) => choose({ weapon, mode: chosen(event) as Arms["mode"] })}>
    ${[{ id: "single", name: t("Single") }, ...modes].map(option(mode))}
  </select>`;
  return html`<select class="weapon" aria-label=${t("Weapon in hand")} @change=${(event: Event) => choose({ weapon: chosen(event) })}>
      ${weapon ? nothing : html`<option value="" disabled selected>${t("Choose a weapon")}</option>`}
      ${all.filter(({ id }) => !isGrenade(id)).map(option(weapon))}
    </select>
    ${modes.length ? modeMenu : nothing}
    ${all.filter(({ id }) => isGrenade(id)).map(({ id, name }) => html`<button @click=${() => take(id)}>${name} ×${person.gear?.[id]}</button>`)}`;
}
