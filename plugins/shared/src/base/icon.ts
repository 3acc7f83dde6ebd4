import { html } from "lit";

/** A path of Material Design Icons (`@mdi/js`), sized by the text round it and in its colour. It has no name of its own. */
export const icon = (path: string) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${path}></path></svg>`;

/** A button with an icon beside its label. With the look `iconic`, only screen readers and the tooltip give the label. */
export const iconButton = (label: string, path: string, press: (event: Event) => unknown, look = "") =>
  html`<button type="button" class=${look} title=${label} @click=${press}>${icon(path)}<span>${label}</span></button>`;
