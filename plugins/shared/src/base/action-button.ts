import { html } from "lit";
import { ifDefined } from "lit/directives/if-defined.js";

/** One that the server would refuse keeps its place, greyed out, with the reason as its tooltip. */
export const actionButton = (label: string, refused: string | undefined, press: () => unknown, look = "small") =>
  html`<button class=${look} ?disabled=${Boolean(refused)} title=${ifDefined(refused)} @click=${press}>${label}</button>`;
