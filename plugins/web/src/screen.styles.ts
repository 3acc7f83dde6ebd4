import { css } from "lit";

/** Three columns on a wide screen. On a narrow one, one pane at a time under the fight. */
export const layout = css`
  :host {
    display: flex;
    flex-direction: column;
    height: 100dvh;
  }
  header.row {
    flex-wrap: nowrap;
    gap: 12px;
    padding: 8px 12px;
    border-bottom: 1px solid var(--d6-line);
    background: var(--d6-panel);
  }
  header img {
    width: 24px;
  }
  header button,
  header .tag {
    flex: none;
  }
  h1,
  .present {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  h1 {
    font: 700 15px var(--d6-mono);
    letter-spacing: 0.06em;
    text-transform: uppercase;
  }
  .clock {
    color: var(--d6-muted);
    font-size: 12.5px;
  }
  .present {
    flex: 1;
    color: var(--d6-muted);
    font-size: 12.5px;
    text-align: right;
  }
  d6-gm-tools {
    padding: 6px 12px;
    border-bottom: 1px solid var(--d6-line);
    background: var(--d6-panel);
  }

  main {
    display: grid;
    flex: 1;
    min-height: 0;
    column-gap: 12px;
    padding: 12px;
    grid-template: "roster action log" auto "roster sheet log" minmax(0, 1fr);
    grid-template-columns: minmax(290px, 23.5%) minmax(0, 1fr) minmax(300px, 26%);
  }
  main.watching {
    grid-template: "action log" auto "roster log" minmax(0, 1fr) / minmax(0, 1fr) minmax(320px, 34%);
  }
  .action {
    grid-area: action;
    max-height: 56dvh;
    margin: -4px;
    padding: 4px;
  }
  .roster {
    grid-area: roster;
  }
  .middle {
    grid-area: sheet;
    display: flex;
    flex-direction: column;
  }
  .middle > .tabs {
    flex: none;
  }
  d6-map-loader {
    flex: 1;
    min-height: 0;
  }
  .sheet {
    flex: 1;
    min-height: 0;
    outline-offset: -2px;
    padding: 14px 16px;
  }
  .log {
    grid-area: log;
    display: grid;
    grid-template: minmax(0, 1fr) auto / minmax(0, 1fr);
  }
  .action,
  .roster,
  .sheet {
    overflow-y: auto;
    scrollbar-width: thin;
  }
  /* So that a change in one pane never measures or paints another. */
  .roster,
  .middle,
  .log {
    contain: strict;
  }
  .middle,
  .log {
    border: 1px solid var(--d6-line);
    background: var(--d6-panel);
  }
  d6-command-line {
    padding: 8px;
    border-top: 1px solid var(--d6-line);
  }
  .empty {
    display: grid;
    height: 100%;
    place-content: center;
    justify-items: center;
    gap: 8px;
    text-align: center;
  }
  nav,
  .roster .clock,
  .latest {
    display: none;
  }

  /* The fight stands over the roster, so that the map has the whole height and never shifts under the mouse. */
  @media (min-width: 1040px) {
    main.mapped {
      grid-template-areas: "action sheet log" "roster sheet log";
      grid-template-columns: clamp(290px, 20%, 340px) minmax(0, 1fr) clamp(300px, 23%, 400px);
    }
  }

  @media (max-width: 1039px) {
    header.row {
      gap: 8px;
    }
    h1 {
      flex: 1;
    }
    .present,
    header .clock,
    header .tag,
    .middle > .tabs,
    d6-gm-tools:not(.shown) {
      display: none;
    }
    main,
    main.watching {
      grid-template: "action" auto "pane" minmax(0, 1fr) "latest" auto / minmax(0, 1fr);
      padding: 8px 8px 0;
    }
    /* What must be answered comes first, since the rest may be out of sight. */
    .action {
      display: flex;
      flex-direction: column;
    }
    d6-fight {
      order: 1;
    }
    .roster,
    .middle,
    .log {
      grid-area: pane;
    }
    .middle:has(d6-map-loader) {
      margin-inline: -8px;
      border-inline: 0;
    }
    .sheet {
      padding: 12px 10px;
    }
    main > :not(.action, .shown, .latest) {
      display: none;
    }
    .roster .clock {
      display: block;
    }
    .roster.unseated > button {
      order: -1;
    }
    .latest {
      display: grid;
      grid-area: latest;
      max-height: max(21dvh, 105px);
      margin: 6px -8px 0;
      border-top: 1px solid var(--d6-line);
      background: var(--d6-raised);
    }
    nav {
      display: flex;
      border-top: 1px solid var(--d6-line);
      background: var(--d6-panel);
    }
    nav button {
      flex: 1;
      min-height: 46px;
      border: 0;
      border-radius: 0;
      background: none;
      color: var(--d6-muted);
      outline-offset: -3px;
    }
    nav button[aria-pressed="true"] {
      box-shadow: inset 0 3px var(--d6-accent);
      color: var(--d6-ink);
      font-weight: 700;
    }
  }

  @media (max-width: 1039px) and (max-height: 640px) {
    header.row,
    d6-gm-tools {
      padding-block: 2px;
    }
    main,
    main.watching {
      padding-top: 4px;
    }
    /* The map needs every pixel. The header is on the other tabs. */
    header.row:has(~ main > .shown > d6-map-loader) {
      position: absolute;
      clip-path: inset(50%);
    }
    header.row:has(~ main > .shown > d6-map-loader) > :not(h1) {
      display: none;
    }
    .sheet {
      padding-block: 6px;
    }
    .latest {
      margin-top: 0;
    }
    nav button {
      min-height: 40px;
    }
  }

  /* A phone on its side: the fight and the latest roll stand beside the pane, and the tabs down the edge. */
  @media (min-width: 560px) and (max-width: 1039px) and (max-height: 480px) {
    :host {
      padding-right: 72px;
    }
    nav {
      position: fixed;
      inset: 0 0 0 auto;
      flex-direction: column;
      width: 72px;
      border-top: 0;
      border-left: 1px solid var(--d6-line);
    }
    nav button {
      padding-inline: 0;
      font-size: 12.5px;
    }
    nav button[aria-pressed="true"] {
      box-shadow: inset 3px 0 var(--d6-accent);
    }
    main,
    main.watching {
      grid-template: "action pane" minmax(0, 1fr) "latest pane" auto / minmax(0, 46fr) minmax(0, 54fr);
      column-gap: 8px;
      padding: 4px 6px;
    }
    main:has(> .shown > d6-map-loader) {
      grid-template-columns: minmax(0, 38fr) minmax(0, 62fr);
    }
    .middle:has(d6-map-loader) {
      margin: -4px -6px -4px 0;
    }
    .action {
      max-height: none;
    }
    .latest {
      max-height: 84px;
      margin: 0;
    }
  }
`;
