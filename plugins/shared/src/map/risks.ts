/** Who a blast or a spray may catch. Anyone who is not on the other side is marked. */
import { html, nothing } from "lit";
import { percent, t, title } from "../base/words.ts";
import type { Risk } from "../generated/schema.ts";
import { radiusOf, type Token, tokenFor } from "./scene.ts";
import { label } from "./shapes.ts";
import type { Surface } from "./tool.ts";

/** Those to beware of come first. */
function atRisk({ tokens }: Surface, risks: readonly Risk[], attacker?: Token) {
  const warningFor = (token: Token) => {
    if (token === attacker) return t("Thrower");
    return token.side === "neutral" || (token.side && token.side === attacker?.side) ? title(token.side) : undefined;
  };
  return risks
    .flatMap((risk) => {
      const token = tokenFor(tokens, risk.target);
      return token ? { ...risk, token, warning: warningFor(token) } : [];
    })
    .sort((a, b) => Number(!a.warning) - Number(!b.warning) || b.hit - a.hit);
}

export const riskLabels = (view: Surface, risks: readonly Risk[], attacker?: Token) =>
  atRisk(view, risks, attacker).map(({ token, hit, warning }) => {
    const rise = (1.25 * radiusOf(token, view.pixel)) / view.pixel + 10;
    return label(view, token.at, `${warning ? "! " : ""}${percent(hit)}`, warning ? "solid warn" : "bad", rise);
  });

export function riskList(view: Surface, risks: readonly Risk[], attacker?: Token) {
  const items = atRisk(view, risks, attacker).map(
    ({ token, hit, damage, warning }) =>
      html`<li class="tag ${warning ? "warn" : "plain"}" title=${t("About {damage} damage before armour", { damage: Math.round(damage) })}>
        ${warning && `! ${warning}:`} ${token.thing.name} ${percent(hit)}
      </li>`,
  );
  return items.length ? html`<ul class="risks" aria-label=${t("At risk")} tabindex="0">${items}</ul>` : nothing;
}
