import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { line, lines } from "../base/readouts.ts";
import { common } from "../base/styles.ts";
import { dollars, dotted, t, title } from "../base/words.ts";
import type { SeenCharacter, Sheet } from "../client/messages.ts";
import { price, wrappingLines } from "./prices.ts";
import { carried, describe, piecesOf } from "./wares.ts";

/** All that a character owns, and what they earn and owe. */
@customElement("d6-inventory")
export class Inventory extends TableElement {
  static override styles = [common, wrappingLines];

  @property({ attribute: false }) character!: SeenCharacter;
  @property({ attribute: false }) sheet?: Sheet;

  override render() {
    return html`<div class="stack">
      ${lines(t("Weapons"), this.weapons())} ${lines(t("Armour"), this.armor())} ${lines(t("Gear"), this.gear())}
      ${lines(t("Landmates and vehicles"), this.landmates())} ${lines(t("Money"), this.money())}
      ${lines(
        t("Each month"),
        Object.entries(this.sheet?.monthly ?? {}).map(([name, amount]) => line(title(name), "", price(amount))),
      )}
    </div>`;
  }

  /** The item's own buttons, then the three ways to part with it. */
  private buttons(name: string, item: string, model: string, ...own: unknown[]) {
    const one = carried(this.character, model) === 1 ? { count: undefined } : {};
    const given = { character: this.character.id, item, ...one };
    const button = (verb: string, op: "gear.give" | "shop.sell" | "gear.discard", unasked = {}) => {
      const open = () => this.openForm(op, `${verb} ${name}`, { ...given, ...unasked });
      return html`<button class="small" @click=${open}>${verb}</button>`;
    };
    return html`<span class="row">
      ${own} ${button(t("Give"), "gear.give", { money: undefined })}
      ${button(t("Sell"), "shop.sell", { landmate: undefined })} ${button(t("Discard"), "gear.discard")}
    </span>`;
  }

  private weapons() {
    const { table } = this;
    const { id: character, weapons = {} } = this.character;
    return Object.entries(weapons).map(([weapon, { model, loaded }]) => {
      const [name, listing] = [table.listedName("weapons", model), table.catalog.weapons[model]];
      const load = this.formButton(t("Load"), "weapon.reload", { character, weapon }, { ammunition: loaded }, "small");
      return line(name, describe(listing), this.buttons(name, weapon, model, listing?.ammo ? load : nothing));
    });
  }

  private armor() {
    const { table } = this;
    const { id: character, armor: worn, stowed_armor = {} } = this.character;
    const stowed = Object.entries(stowed_armor).map(([armor, armor_value]) => {
      const name = table.listedName("armor", armor);
      const spares = piecesOf(this.character, armor).slice(1).join(", ");
      return line(
        name,
        dotted(
          describe({ ...table.catalog.armor[armor], armor_value }),
          spares && t("Spares, with Armour {spares}", { spares }),
        ),
        this.buttons(name, armor, armor, this.commandButton(t("Wear"), "armor.wear", { character, armor }, "small")),
      );
    });
    if (!worn) return stowed;
    const { armor_value = 0, body_armor = 0 } = this.character;
    const damaged = armor_value - body_armor < (table.catalog.armor[worn]?.armor_value ?? 0);
    const recharge = this.commandButton(t("Recharge"), "armor.recharge", { character }, "small");
    return [
      line(
        table.listedName("armor", worn),
        t("Worn"),
        table.catalog.armor[worn]?.charge_hours ? recharge : nothing,
        damaged ? this.formButton(t("Repair"), "armor.repair", { character }, {}, "small") : nothing,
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
        this.buttons(table.gearName(item), item, item),
      ),
    );
  }

  private landmates() {
    const { id: character, owners = [] } = this.character;
    return Object.values(this.table.state.landmates ?? {})
      .filter((suit) => suit.owners?.some((seat) => owners.includes(seat)))
      .map(({ id: landmate, name, model = "" }) => {
        const given = { character, landmate, item: undefined, count: undefined };
        const sell = this.formButton(t("Sell"), "shop.sell", given, {}, "small");
        return line(name, describe(this.table.catalog.landmates[model]), sell);
      });
  }

  private money() {
    const { id: character, money = 0, debt, job } = this.character;
    const cash = { character, item: undefined, count: undefined };
    const repay = this.formButton(t("Pay off"), "debt.pay", { character }, {}, "small");
    return [
      line(
        t("In hand"),
        job && this.table.listedName("jobs", job),
        this.value(character, "money", price(money)),
        this.formButton(t("Give"), "gear.give", cash, {}, "small"),
      ),
      debt ? line(t("Debt"), "", this.value(character, "debt", dollars(debt)), repay) : nothing,
    ];
  }
}
