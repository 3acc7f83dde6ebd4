import { html } from "lit";
import { until } from "lit/directives/until.js";
import { t } from "./words.ts";

/** Black on white in either theme, since not every camera reads the reverse. The encoder is fetched on first use. */
export function qrCode(link: string, label: string) {
  const draw = ({ encode }: typeof import("uqr")) => {
    const { data, size } = encode(link, { border: 3, ecc: "M" });
    const path = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ""))).join("");
    return html`<svg viewBox="0 0 ${size} ${size}" role="img" aria-label=${label} shape-rendering="crispEdges">
      <rect width=${size} height=${size} fill="#fff"></rect><path d=${path} fill="#000"></path>
    </svg>`;
  };
  const fail = () => html`<p class="refusal">${t("This could not be fetched from the server. Reload the page.")}</p>`;
  return until(import("uqr").then(draw, fail));
}
