import { css } from "lit";

/** It needs no background colours, which browsers leave out of a print. */
export const paperStyles = css`
  :host {
    --d6-ink: #000;
    --d6-panel: #fff;
    --d6-friend: #777;
    --d6-foe: #777;
    --d6-neutral: #777;
    display: none;
    color: #000;
    font: 9pt / 1.3 var(--d6-font, sans-serif);
    overflow-wrap: anywhere;
  }
  @media print {
    :host {
      display: block;
    }
  }
  h1,
  h2,
  p,
  dl,
  dd {
    margin: 0;
  }
  small {
    color: #444;
    font-size: 7.5pt;
    font-weight: 400;
  }
  header {
    display: flex;
    align-items: center;
    gap: 4mm;
  }
  header .face {
    font-size: 20mm;
  }
  header div {
    flex: 1;
  }
  header small {
    max-width: 45mm;
    text-align: right;
  }
  h1 {
    font-size: 24pt;
    line-height: 1.1;
  }
  dl {
    display: flex;
    margin: 3mm 0 4mm;
    border: 1.2pt solid;
  }
  dl > div {
    flex: auto;
    padding: 1.5mm 2.5mm;
  }
  dl > div + div {
    border-left: 0.5pt solid;
  }
  dd {
    font-size: 16pt;
    font-weight: 700;
  }
  dd small {
    display: block;
  }
  dt {
    font-size: 7.5pt;
  }
  dt,
  h2 span,
  h2:not(:has(span)),
  thead {
    font-weight: 700;
    letter-spacing: 0.08em;
    text-transform: uppercase;
  }
  h2,
  thead th {
    margin-bottom: 0.8mm;
    border-bottom: 1.2pt solid;
    font-size: 9.5pt;
    break-after: avoid;
  }
  .columns {
    column-count: 3;
    column-gap: 6mm;
  }
  section {
    padding-bottom: 3mm;
  }
  .skills section,
  .columns p,
  tr {
    break-inside: avoid;
  }
  .skills :is(h2, p) {
    display: flex;
    align-items: baseline;
    gap: 1.5mm;
  }
  .skills span {
    flex: 1;
  }
  .skills p {
    border-bottom: 0.3pt solid #bbb;
    font-weight: 600;
  }
  .skills .untrained,
  .skills .untrained b {
    color: #555;
    font-weight: 300;
  }
  .columns:not(.skills) p {
    margin-bottom: 0.8mm;
    font-size: 8pt;
  }
  .item {
    font-size: 8pt;
  }
  .item:not(:last-child)::after {
    content: ", ";
  }
  table {
    width: 100%;
    margin-bottom: 4mm;
    border-collapse: collapse;
    overflow-wrap: normal;
  }
  th,
  td {
    padding: 0.2mm 2mm 0.2mm 0;
    text-align: left;
  }
  tbody tr {
    border-bottom: 0.3pt solid #bbb;
  }
  .notes {
    padding: 0;
  }
  .notes p {
    column-count: 2;
    column-gap: 6mm;
    font-size: 8pt;
    white-space: pre-wrap;
  }
  hr {
    margin: 6mm 0 0;
    border: 0;
    border-top: 0.3pt solid #999;
  }
`;
