/** Defines the elements that a table shows before anything is pressed. */
import "./base/menu.ts";
import "./base/stage.ts";
import "./campaign/petitions.ts";
import "./campaign/second-chances.ts";
import "./combat/fight.ts";
import "./combat/order.ts";
import "./combat/prompts.ts";
import "./combat/roster.ts";
import "./gm/gm-tools.ts";
import "./gm/knocks.ts";
import "./gm/purchases.ts";
import "./log/command-line.ts";
import "./log/log.ts";
import "./sheet/quick-rolls.ts";
