/** A reading of the game clock, entered as the page shows it. */

import { html } from "lit";
import { SECONDS_A_DAY, t, timeOfDay } from "../base/words.ts";
import type { Field } from "./controls.ts";

export function dayAndTime({ value, set }: Field) {
  const seconds = typeof value === "number" ? value : undefined;
  const read = ({ currentTarget }: Event) => {
    const [day, time] = (currentTarget as Element).closest("fieldset")?.querySelectorAll("input") ?? [];
    set(day?.value ? (day.valueAsNumber - 1) * SECONDS_A_DAY + (time?.valueAsNumber || 0) / 1000 : undefined);
  };
  // As attributes, so that they are not written over while someone is typing.
  return html`<div class="field"><label>
      <span>${t("Day")}</span>
      <input type="number" min="1" value=${seconds === undefined ? "" : Math.floor(seconds / SECONDS_A_DAY) + 1} @input=${read} />
    </label></div>
    <div class="field"><label>
      <span>${t("Time")}</span><input type="time" step="1" value=${timeOfDay(seconds ?? 0)} @input=${read} />
    </label></div>`;
}
