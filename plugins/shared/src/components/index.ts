/** Importing this defines every `d6-` element. */
import "./commands.ts";
import "./dice.ts";
import "./dice-box.ts";
import "./fight.ts";
import "./form.ts";
import "./gm-tools.ts";
import "./kit.ts";
import "./links.ts";
import "./log.ts";
import "./odds.ts";
import "./options.ts";
import "./prompts.ts";
import "./roster.ts";
import "./sheet.ts";
import "./skills.ts";
import "./stage.ts";
