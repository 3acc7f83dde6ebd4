/** Defines the elements that wait for a press: those of dialogs, and of the other tabs. */
import "./attention/switches.ts";
import "./audit/verify.ts";
import "./base/own-link.ts";
import "./base/presence.ts";
import "./campaign/campaign.ts";
import "./campaign/panel.ts";
import "./campaign/switches.ts";
import "./combat/odds.ts";
import "./emblems/picker.ts";
import "./forms/commands.ts";
import "./forms/form.ts";
import "./gm/backstage-bar.ts";
import "./gm/links.ts";
import "./gm/options.ts";
import "./gm/scenes.ts";
import "./gm/sessions.ts";
import "./log/recap.ts";
import "./pictures/portrait.ts";
import "./sheet/advancement.ts";
import "./sheet/cybernetics.ts";
import "./sheet/inventory.ts";
import "./sheet/part-order.ts";
import "./sheet/sheet.ts";
import "./sheet/shop.ts";

export { control } from "./forms/controls.ts";
export { fieldsFor } from "./forms/recipes.ts";
