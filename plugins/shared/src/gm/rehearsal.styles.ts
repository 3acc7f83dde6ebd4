import { css } from "lit";

export const rehearsalStyles = css`
  :host {
    container-type: inline-size;
  }
  .friend {
    --tone: var(--d6-friend);
  }
  .foe {
    --tone: var(--d6-foe);
  }
  .neutral {
    --tone: var(--d6-neutral);
  }
  .draw {
    --tone: var(--d6-edge);
  }
  rect:is(.friend, .foe, .draw) {
    fill: var(--tone);
  }
  svg line.margin {
    stroke: var(--d6-ink);
    stroke-width: 2;
  }
  .was {
    color: var(--d6-secret);
    font-family: var(--d6-mono);
    white-space: nowrap;
  }

  .top,
  .progress {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
  }
  .progress {
    gap: 3px;
  }
  .progress .bar {
    height: 3px;
  }
  .controls {
    flex-wrap: nowrap;
  }
  .controls button {
    flex: none;
    min-width: 6.5em;
  }

  .summary {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 14px 24px;
  }
  .outcome {
    display: flex;
    flex-direction: column;
    gap: 10px;
  }
  .headline {
    display: flex;
    justify-content: space-between;
    gap: 8px;
  }
  .headline b {
    color: var(--tone, var(--d6-ink));
    font: 700 34px / 1.15 var(--d6-font);
  }
  .wins {
    display: block;
    width: 100%;
    height: 16px;
    background: var(--d6-line);
  }
  .wins.before {
    height: 6px;
    margin-top: 2px;
    opacity: 0.55;
  }
  .headline .before {
    min-height: 20px;
  }
  .wins.before.empty,
  .wins.before line {
    visibility: hidden;
  }
  .rounds {
    display: grid;
    flex: 1;
    grid-template-rows: auto 1fr;
    gap: 6px;
  }
  .chart li {
    display: grid;
    grid-template-rows: minmax(70px, 1fr) 16px;
    justify-items: center;
  }
  .chart svg {
    height: 0;
    min-height: 100%;
  }

  .falls {
    display: grid;
    gap: 6px;
    align-content: start;
  }
  .sheet {
    width: 100%;
    max-height: 340px;
  }
  .sheet .wall {
    stroke-width: 1.5;
  }
  .fall {
    fill: var(--tone);
    fill-opacity: 0.45;
    stroke: var(--tone);
    stroke-opacity: 0.7;
  }
  .start {
    fill: var(--d6-panel);
    stroke: var(--tone);
    stroke-width: 1.5;
  }
  .key {
    gap: 0 10px;
  }
  .key [class]::before {
    content: "● ";
    color: var(--tone);
  }
  .caveat {
    padding: 6px 12px;
    border-left: 3px solid var(--d6-warn);
    background: color-mix(in srgb, var(--d6-warn) 10%, transparent);
    font-size: 13px;
  }

  .comparison {
    position: sticky;
    top: -4px;
    flex-wrap: nowrap;
    min-height: 44px;
    border-block: 1px solid var(--d6-line);
    background: var(--d6-panel);
    font-size: 13px;
  }
  .comparison .grow > .muted {
    display: block;
  }
  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
  }
  th,
  td {
    padding: 5px 0 5px 18px;
    border-bottom: 1px solid var(--d6-line);
    text-align: left;
  }
  th:first-child {
    width: 34%;
    padding-left: 0;
  }
  th.caption {
    padding-block: 10px 2px;
    vertical-align: bottom;
  }
  th.caption:first-child {
    color: var(--tone);
  }
  th[scope="row"] {
    height: 40px;
    font-weight: 600;
  }
  th > div,
  .stepper {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  .stepper button {
    width: 28px;
    padding: 0;
  }
  .copy .grow::before {
    content: "+ ";
    color: var(--d6-secret);
  }
  .absent .grow {
    color: var(--d6-muted);
    text-decoration: line-through;
  }
  td .bar {
    height: 6px;
    margin-top: 1px;
  }
  td .bar line.margin {
    stroke-width: 1.5;
  }

  .weapons {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(250px, 1fr));
    gap: 6px 16px;
    margin-block: 6px;
  }
  .weapons b {
    display: block;
    font-weight: 600;
  }
  .weapons li,
  .sample li {
    padding-left: 8px;
    border-left: 3px solid var(--tone, var(--d6-line));
  }
  .sample summary {
    color: var(--d6-ink);
    font-weight: 600;
  }
  .sample ol {
    margin-block: 4px 10px;
    font-size: 13px;
  }
  .sample li {
    padding-block: 2px;
  }
  .fell {
    background: color-mix(in srgb, var(--tone) 12%, transparent);
    font-weight: 600;
  }

  @container (min-width: 640px) {
    .summary.mapped {
      grid-template-columns: repeat(2, minmax(0, 1fr));
    }
  }
  @container (max-width: 480px) {
    .headline b {
      font-size: 27px;
    }
    th,
    td {
      padding-left: 8px;
      font-size: 12.5px;
    }
    th:first-child {
      width: 42%;
    }
    th[scope="row"] {
      height: 55px;
    }
    td .figure {
      font-size: 11.5px;
      word-spacing: -4px;
    }
    .controls {
      flex-wrap: wrap;
    }
    .controls > :first-child {
      flex-basis: 100%;
    }
    .controls > :not(:first-child) {
      flex: 1;
    }
    td small {
      font-size: 10px;
    }
    td .was {
      display: block;
    }
    th > div,
    .stepper {
      gap: 3px;
    }
  }
`;
