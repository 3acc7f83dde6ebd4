import { html } from "lit";
import { customElement } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { common } from "../base/styles.ts";
import { switchFor, switchStyles } from "../base/switch.ts";
import { t, title } from "../base/words.ts";
import { resolved } from "../forms/schema.ts";
import type { Options } from "../generated/schema.ts";

const MEANINGS: Record<string, string> = {
  harder_checks: "Every difficulty is 1 higher.",
  rolled_initiative: "Initiative is rolled, not read off Instincts.",
  safe_reactions: "A poor Dodge or parry never makes an attack easier.",
  half_effect_dice: "Effect Value adds half as many damage dice in melee, and none at range.",
  strength_soak: "A target also rolls Strength against damage.",
  pulping: "Death comes at once at −10 Body Points.",
  implant_failures: "A Complication can disable an implant.",
  players_type_faces: "Players may roll real dice and type in the faces.",
};

/** The table's optional rules. Each takes effect as it is ticked. */
@customElement("d6-options")
export class TableOptions extends TableElement {
  static override styles = [common, switchStyles];

  override render() {
    const { schema, state } = this.table;
    const { properties = {} } = resolved(schema, schema.records.Options ?? {});
    const option = (field: string) => {
      const on = state.options?.[field as keyof Options] === true;
      const meaning = t(MEANINGS[field] ?? properties[field]?.description ?? "");
      return switchFor(title(field), meaning, on, (value) =>
        this.send("override", { target: "options", field, value }),
      );
    };
    return html`<div class="stack">
      ${Object.keys(properties)
        .filter((field) => properties[field]?.type === "boolean")
        .map(option)}
    </div>`;
  }
}
