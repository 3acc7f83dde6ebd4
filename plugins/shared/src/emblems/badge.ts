import { css, html, svg } from "lit";
import type { Table } from "../base/table.ts";
import type { Thing } from "../client/messages.ts";
import { tileUrl } from "../pictures/tiles.ts";
import { EMBLEMS, emblemOf, FRAMES, type Kind, kindOf } from "./emblems.ts";

/** A path on a box of 24 by 24, to be filled by the even-odd rule. */
export const drawingOf = (kind: Kind, { emblem }: Thing): string => EMBLEMS[kind][emblemOf(kind, emblem)] ?? "";

export const portraitUrl = ({ client }: Table, { portrait }: Thing): string | undefined =>
  portrait ? tileUrl(client, portrait) : undefined;

/** A round portrait. It needs `portraitStyles`. */
export const portraitAt = (url: string, centre: number, radius: number) =>
  svg`<image class="portrait" href=${url} x=${centre - radius} y=${centre - radius} width=${2 * radius} height=${2 * radius}></image>`;

export const portraitStyles = css`
  image.portrait {
    clip-path: circle(50%);
  }
`;

/** A thing's portrait or emblem in its side's frame, one em square. A landmate is on its pilot's side. */
export function badge(table: Table, thing: Thing) {
  const { side } = table.thing(thing.pilot) ?? thing;
  const url = portraitUrl(table, thing);
  return html`<svg class="face ${side ?? ""}" viewBox="0 0 40 40" aria-hidden="true">
    <path d=${FRAMES[side ?? "neutral"].shape}></path>
    ${url ? portraitAt(url, 20, side === "friend" ? 17.5 : 13.5) : svg`<path transform="translate(8 8)" d=${drawingOf(kindOf(table.state, thing.id), thing)}></path>`}
  </svg>`;
}

export const badgeStyles = css`
  ${portraitStyles}
  .face {
    --side: var(--d6-muted);
    flex: none;
    width: 1em;
    height: 1em;
    fill: var(--d6-ink);
    fill-rule: evenodd;
  }
  .face.friend {
    --side: var(--d6-friend);
  }
  .face.foe {
    --side: var(--d6-foe);
  }
  .face.neutral {
    --side: var(--d6-neutral);
  }
  .face > :first-child {
    fill: color-mix(in srgb, var(--side) 20%, var(--d6-panel));
    stroke: var(--side);
    stroke-width: 2;
  }
`;
