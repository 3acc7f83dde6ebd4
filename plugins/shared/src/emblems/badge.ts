import { css, html } from "lit";
import type { Table } from "../base/table.ts";
import type { Thing } from "../client/messages.ts";
import { EMBLEMS, emblemOf, FRAMES, type Kind, kindOf } from "./emblems.ts";

/** A path on a box of 24 by 24, to be filled by the even-odd rule. */
export const drawingOf = (kind: Kind, { emblem }: Thing): string => EMBLEMS[kind][emblemOf(kind, emblem)] ?? "";

/** A thing's emblem in its side's frame, one em square. A landmate is on its pilot's side. */
export function badge(table: Table, thing: Thing) {
  const { side } = table.thing(thing.pilot) ?? thing;
  return html`<svg class="face ${side ?? ""}" viewBox="0 0 40 40" aria-hidden="true">
    <path d=${FRAMES[side ?? "neutral"].shape}></path>
    <path transform="translate(8 8)" d=${drawingOf(kindOf(table.state, thing.id), thing)}></path>
  </svg>`;
}

export const badgeStyles = css`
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
