import { html } from "lit";
import { t } from "../../base/words.ts";
import type { SeenWall } from "../../client/messages.ts";

export const WALL_KINDS: Record<SeenWall["kind"], string> = {
  wall: "Wall",
  door: "Door",
  window: "Window",
  low: "Low wall",
  "secret-door": "Secret door",
};

export const SIDES = { foe: "Foe", neutral: "Neutral", friend: "Friend" };

/** A row of buttons, of which at most one is pressed. */
export function choices<Id extends string>(
  label: string,
  names: Record<Id, string>,
  chosen: Id | undefined,
  choose: (id: Id) => unknown,
) {
  const button = (id: Id) =>
    html`<button class="small" aria-pressed=${id === chosen} @click=${() => choose(id)}>${t(names[id])}</button>`;
  return html`<div class="choices" role="group" aria-label=${t(label)}>${(Object.keys(names) as Id[]).map(button)}</div>`;
}
