import { css } from "lit";

/** Blocks are cards, two abreast where there is room. */
export const panelStyles = css`
  :host {
    container-type: inline-size;
  }
  .blocks {
    display: flex;
    flex-wrap: wrap;
    gap: 10px;
  }
  section {
    display: flex;
    flex: 1 1 270px;
    flex-direction: column;
    min-width: 0;
    border: 1px solid var(--d6-line);
    background: var(--d6-raised);
  }
  section.broad {
    flex-basis: 100%;
  }
  section > h3,
  summary {
    padding: 6px 12px;
    background: color-mix(in srgb, var(--d6-accent) 8%, var(--d6-raised));
  }
  h3,
  summary {
    color: var(--d6-accent);
    font-size: 11.5px;
  }
  summary h3 {
    display: inline;
    margin-inline: 4px 8px;
  }
  .body {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 10px;
    padding: 10px 12px;
  }
  .text {
    font-size: 13px;
  }
  .actions {
    margin-top: auto;
  }
  button.small {
    border-color: var(--d6-edge);
    background: var(--d6-panel);
    color: var(--d6-ink);
  }

  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 8px 14px;
  }
  dl > div {
    display: grid;
    flex: 1 1 auto;
    align-content: space-between;
    padding-left: 8px;
    border-left: 2px solid var(--d6-line);
  }
  dl > .meter {
    min-width: 104px;
  }
  dt {
    letter-spacing: 0.03em;
  }
  dd {
    font-size: 19px;
    font-weight: 600;
  }
  dd.words {
    font-size: 16px;
    line-height: 27px;
  }
  dd .value {
    min-width: 24px;
  }
  .meter dd {
    display: flex;
    align-items: center;
    gap: 10px;
  }
  .meter .value {
    text-align: right;
  }
  .meter .bar {
    flex: 1;
    width: 0;
    max-width: 260px;
    height: 10px;
  }
  .bar line {
    stroke: var(--d6-raised);
  }

  table {
    width: 100%;
    border-collapse: collapse;
    overflow-wrap: break-word;
  }
  th,
  td {
    padding: 5px 0 5px 12px;
    text-align: left;
  }
  tr > :first-child {
    padding-left: 0;
  }
  thead th {
    padding-top: 0;
  }
  thead {
    border-bottom: 1px solid var(--d6-edge);
  }
  tbody + tbody {
    border-top: 1px solid var(--d6-line);
  }
  tbody th {
    font-weight: 600;
  }
  tbody th,
  .note td {
    overflow-wrap: anywhere;
  }
  tr:has(+ .note) > * {
    padding-bottom: 0;
  }
  .note td {
    padding-top: 1px;
    color: var(--d6-muted);
    font-size: 12.5px;
  }
  .amount {
    width: 1%;
    text-align: right;
  }
  td.amount {
    color: var(--tone, inherit);
    font-family: var(--d6-mono);
    font-weight: 600;
    white-space: nowrap;
  }
  .amount + :not(.amount, .buttons) {
    padding-left: 20px;
  }
  .faint,
  .faint th,
  .faint td.amount {
    color: var(--d6-muted);
    font-weight: 400;
  }
  tbody.total {
    border-top: 3px double var(--d6-edge);
    font-size: 16px;
  }
  .buttons .row {
    justify-content: end;
    gap: 4px;
  }
  .buttons button {
    white-space: nowrap;
  }
  .chart {
    width: 42%;
  }
  .pips {
    display: flex;
    justify-content: end;
    gap: 3px;
  }
  .pips i {
    flex: 0 1 14px;
    height: 14px;
    background: var(--d6-accent);
  }
  li.tag {
    padding: 2px 8px;
    font-size: 12px;
  }
  .refused {
    display: block;
    color: var(--d6-warn);
  }
  .lean {
    display: block;
    width: 100%;
    height: 18px;
    fill: var(--tone);
  }
  .lean .track {
    fill: var(--d6-line);
  }
  .lean line {
    stroke: var(--d6-ink);
  }

  @container (max-width: 480px) {
    .body,
    section > h3,
    summary {
      padding-inline: 8px;
    }
    th,
    td {
      padding-left: 8px;
    }
    table {
      font-size: 13px;
    }
    .chart {
      width: 26%;
    }
  }
`;
