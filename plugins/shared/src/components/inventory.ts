import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { SeenCharacter, Sheet } from "../client/messages.ts";
import { describe } from "../wares.ts";
import { dollars, t, title } from "../words.ts";
import { TableElement } from "./element.ts";
import { price } from "./prices.ts";
import { line, lines } from "./readouts.ts";
import { common } from "./styles.ts";

/** All that a character owns, and what they earn and owe. */
@customElement("d6-inventory")
export class Inventory extends TableElement {
  static override styles = common;

  @property({ attribute: false }) character!: SeenCharacter;
  @property({ attribute: false }) sheet?: Sheet;

  override render() {
    return html`<div class="stack">
      ${lines(t("Weapons"), this.weapons())} ${lines(t("Armour"), this.armor())} ${lines(t("Gear"), this.gear())}
      ${lines(t("Money"), this.money())}
      ${lines(
        t("Each month"),
        Object.entries(this.sheet?.monthly ?? {}).map(([name, amount]) => line(title(name), "", price(amount))),
      )}
    </div>`;
  }

  private give(item: string) {
    return this.formButton(
      t("Give"),
      "gear.give",
      { character: this.character.id, item, money: undefined },
      {},
      "small",
    );
  }

  private weapons() {
    const { table } = this;
    const { id: character, weapons = {} } = this.character;
    return Object.entries(weapons).map(([weapon, { model, loaded }]) => {
      const listing = table.catalog.weapons[model];
      const load = this.formButton(t("Load"), "weapon.reload", { character, weapon }, { ammunition: loaded }, "small");
      return line(
        table.listedName("weapons", model),
        describe(listing),
        listing?.ammo ? load : nothing,
        this.give(weapon),
      );
    });
  }

  private armor() {
    const { table } = this;
    const { id: character, armor: worn, stowed_armor = {} } = this.character;
    const stowed = Object.entries(stowed_armor).map(([armor, armor_value]) =>
      line(
        table.listedName("armor", armor),
        describe({ ...table.catalog.armor[armor], armor_value }),
        this.commandButton(t("Wear"), "armor.wear", { character, armor }, "small"),
        this.give(armor),
      ),
    );
    if (!worn) return stowed;
    const recharge = this.commandButton(t("Recharge"), "armor.recharge", { character }, "small");
    return [
      line(
        table.listedName("armor", worn),
        t("Worn"),
        table.catalog.armor[worn]?.charge_hours ? recharge : nothing,
        this.formButton(t("Repair"), "armor.repair", { character }, {}, "small"),
        this.commandButton(t("Take off"), "armor.wear", { character }, "small"),
      ),
      ...stowed,
    ];
  }

  private gear() {
    const { table } = this;
    const { id, gear = {} } = this.character;
    return Object.entries(gear).map(([item, count]) =>
      line(
        table.gearName(item),
        describe(table.catalog.gear[item]),
        this.value(id, `gear.${item}`, `×${count}`),
        this.give(item),
      ),
    );
  }

  private money() {
    const { id: character, money = 0, debt, job } = this.character;
    const cash = { character, item: undefined, count: undefined };
    return [
      line(
        t("In hand"),
        job && this.table.listedName("jobs", job),
        this.value(character, "money", price(money)),
        this.formButton(t("Pay"), "gear.give", cash, {}, "small"),
      ),
      debt ? line(t("Debt"), "", this.value(character, "debt", dollars(debt))) : nothing,
    ];
  }
}
