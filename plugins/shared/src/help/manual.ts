/** The pages of the manual that matter at the table. The build copies them in, so the page and the manual say the same. */

/// <reference path="./text-files.d.ts" />
import campaign from "../../../../docs/campaign.md" with { type: "text" };
import characters from "../../../../docs/characters.md" with { type: "text" };
import map from "../../../../docs/map.md" with { type: "text" };
import modifiers from "../../../../docs/modifiers.md" with { type: "text" };
import reference from "../../../../docs/reference.md" with { type: "text" };
import rules from "../../../../docs/rules.md" with { type: "text" };
import setting from "../../../../docs/setting.md" with { type: "text" };
import { t } from "../base/words.ts";
import { topicsIn } from "./pages.ts";
import type { Topic } from "./topic.ts";

export const manual = (): Topic[] => [
  ...topicsIn("reference", reference, t("Rule"), 2),
  ...topicsIn("modifiers", modifiers, t("Modifiers"), 0.9),
  ...topicsIn("setting", setting, t("Setting"), 1),
  ...topicsIn("rules", rules, t("Rules in full"), 0.8),
  ...topicsIn("characters", characters, t("Characters"), 0.8),
  ...topicsIn("map", map, t("The map"), 0.7).filter(({ id }) => id !== "map#for-programs"),
  ...topicsIn("campaign", campaign, t("Campaign modules"), 0.5),
];
