/** How each character fares in a rehearsal, with buttons to try it with more or fewer of them. */
import { html, nothing } from "lit";
import { percent, t } from "../base/words.ts";
import type { CastMember, CharacterReport, RehearsalReport } from "../generated/schema.ts";
import { along, plusOrMinus, was } from "./rehearsal-outcome.ts";

const MOST_OF_ONE = 10;
type Measure = "down" | "dead" | "harm";

export interface Cast {
  members: CastMember[];
  counts: Record<string, number>;
  report?: RehearsalReport;
  before?: RehearsalReport;
  recast(member: CastMember, count: number): void;
}

function cell(measure: Measure, most: number, now?: CharacterReport, before?: CharacterReport) {
  if (!now) return html`<td></td>`;
  const [value, margin] = [now[measure], now.margins[measure]];
  const written = (figure: number) => (measure === "harm" ? figure.toFixed(0) : percent(figure));
  return html`<td>
    <span class="figure">${written(value)} <small>${plusOrMinus(measure === "harm" ? margin / 100 : margin)}</small></span>
    ${was(before && written(before[measure]))}
    <svg class="bar ${measure}" aria-hidden="true">
      <rect height="100%" width=${along(value / most)}></rect>
      <line class="margin" x1=${along((value - margin) / most)} x2=${along((value + margin) / most)} y1="50%" y2="50%"></line>
    </svg>
  </td>`;
}

function stepper({ counts, recast }: Cast, member: CastMember) {
  if (member.copy_of) return nothing;
  const [count, { name }] = [counts[member.id] ?? member.count, member];
  return html`<span class="stepper">
    <button class="small" aria-label=${t("One fewer: {name}", { name })} ?disabled=${count === 0}
      @click=${() => recast(member, count - 1)}>−</button>
    <span class="figure">${count}</span>
    <button class="small" aria-label=${t("One more: {name}", { name })} ?disabled=${count === MOST_OF_ONE}
      @click=${() => recast(member, count + 1)}>+</button>
  </span>`;
}

export function castTable(cast: Cast) {
  const { members, report, before } = cast;
  const mostHarm = Math.max(1, ...Object.values(report?.characters ?? {}).map((each) => each.harm + each.margins.harm));
  const row = (member: CastMember) => {
    const [now, then] = [report?.characters[member.id], before?.characters[member.id]];
    return html`<tr class=${member.copy_of ? "copy" : member.count ? "" : "absent"}>
      <th scope="row"><div><span class="grow">${member.name}</span>${stepper(cast, member)}</div></th>
      ${cell("down", 1, now, then)}${cell("dead", 1, now, then)}${cell("harm", mostHarm, now, then)}
    </tr>`;
  };
  const withCopies = (member: CastMember) => [member, ...members.filter(({ copy_of }) => copy_of === member.id)];
  const group = ([side, heading]: [string, string]) => {
    const some = members.filter((each) => each.side === side && !each.copy_of);
    if (!some.length) return nothing;
    return html`<tbody class=${side}>
      <tr>${[heading, t("Goes down"), t("Dies"), t("Harm done")].map((each) => html`<th scope="col" class="caption">${each}</th>`)}</tr>
      ${some.flatMap(withCopies).map(row)}
    </tbody>`;
  };
  const groups = Object.entries({ friend: t("Friends"), foe: t("Foes"), neutral: t("Neutrals") });
  return html`<table aria-label=${t("The cast")}>${groups.map(group)}</table>`;
}

export function weaponList(report?: RehearsalReport) {
  if (!report) return nothing;
  const all = Object.values(report.characters).flatMap(({ name, side, weapons }) =>
    Object.entries(weapons).map(([weapon, use]) => ({ name, side, weapon, ...use })),
  );
  type Use = (typeof all)[number];
  const item = ({ name, side, weapon }: Use, note: string) =>
    html`<li class=${side}><div class="grow"><b>${name}: ${weapon}</b><small>${note}</small></div></li>`;
  const stopped = (use: Use) => item(use, t("Never harms {names}", { names: use.never_through.join(", ") }));
  const record = (use: Use) =>
    item(
      use,
      use.attacks
        ? t("{attacks} attacks a fight, of which {hits} hit and {through} do harm", {
            attacks: (use.attacks / report.fights).toFixed(1),
            hits: percent(use.hits / use.attacks),
            through: percent(use.through / use.attacks),
          })
        : t("Never used"),
    );
  const useless = all.filter((each) => each.never_through.length);
  return html`<section aria-labelledby="weapons">
    <h3 class="ruled" id="weapons">${t("Weapons that never get through")}</h3>
    ${useless.length ? html`<ul class="weapons">${useless.map(stopped)}</ul>` : html`<p class="muted">${t("None has been stopped every time.")}</p>`}
    <details><summary>${t("Every weapon")}</summary><ul class="weapons">${all.map(record)}</ul></details>
  </section>`;
}
