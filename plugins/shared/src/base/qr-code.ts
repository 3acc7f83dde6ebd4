import { html } from "lit";
import { encode } from "uqr";

/** Black on white in either theme, since not every camera reads the reverse. */
export function qrCode(link: string, label: string) {
  const { data, size } = encode(link, { border: 3, ecc: "M" });
  const path = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ""))).join("");
  return html`<svg viewBox="0 0 ${size} ${size}" role="img" aria-label=${label} shape-rendering="crispEdges">
    <rect width=${size} height=${size} fill="#fff"></rect><path d=${path} fill="#000"></path>
  </svg>`;
}
