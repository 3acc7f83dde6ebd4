import { css } from "lit";

/** Three columns on a wide screen. On a narrow one, one pane at a time under the fight. */
export const layout = css`
  :host {
    display: flex;
    flex-direction: column;
    height: 100dvh;
  }

  main {
    display: grid;
    flex: 1;
    min-height: 0;
    column-gap: 10px;
    padding: 10px;
    /* The moment stands over the roster, so that the map has the whole height and never shifts under the mouse. */
    grid-template: "action sheet log" auto "roster sheet log" minmax(0, 1fr);
    grid-template-columns: clamp(300px, 22%, 360px) minmax(0, 1fr) clamp(300px, 22%, 400px);
  }
  main.watching {
    grid-template: "action log" auto "roster log" minmax(0, 1fr) / minmax(0, 1fr) minmax(320px, 34%);
  }
  .action {
    grid-area: action;
    display: flex;
    flex-direction: column;
    max-height: 68dvh;
    margin: -4px;
    padding: 4px;
  }
  main.prompted > .action {
    max-height: 86dvh;
  }
  /* What must be answered comes first, since the rest may be out of sight. */
  d6-fight,
  d6-quick-rolls {
    order: 1;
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
  .middle > .tabs button {
    flex: none;
    padding-inline: 16px;
    font-size: 12px;
    letter-spacing: 0.1em;
    text-transform: uppercase;
  }
  .clock {
    color: var(--d6-muted);
    font-size: 12.5px;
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
  /* The corners of a sight. */
  .middle::after {
    --corner: linear-gradient(var(--d6-accent) 0 0) no-repeat;
    content: "";
    position: absolute;
    z-index: 2;
    inset: 0;
    background:
      var(--corner) 100% 0 / 14px 2px,
      var(--corner) 100% 0 / 2px 14px,
      var(--corner) 0 100% / 14px 2px,
      var(--corner) 0 100% / 2px 14px;
    pointer-events: none;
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

  @media (max-width: 1039px) {
    .middle > .tabs,
    .middle::after,
    main:is(.fighting, .prompted, :not(.on-map)) d6-quick-rolls {
      display: none;
    }
    main,
    main.watching {
      grid-template: "action" auto "pane" minmax(0, 1fr) "latest" auto / minmax(0, 1fr);
      padding: 6px 8px 0;
    }
    .action,
    main.prompted > .action {
      max-height: 56dvh;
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
      max-height: max(15dvh, 96px);
      margin: 0 -8px;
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
      flex-direction: column;
      min-height: 48px;
      padding: 4px 0 2px;
      font-size: 11.5px;
      border: 0;
      border-radius: 0;
      background: none;
      color: var(--d6-muted);
      outline-offset: -3px;
    }
    nav button:has(> .icon) {
      gap: 0;
    }
    nav .icon {
      font-size: 16px;
    }
    nav button[aria-pressed="true"] {
      box-shadow: inset 0 2px var(--d6-accent);
      color: var(--d6-accent);
      font-weight: 700;
    }
  }

  @media (max-width: 1039px) and (max-height: 640px) {
    main,
    main.watching {
      padding-top: 4px;
    }
    /* The map needs every pixel. The header is on the other tabs, and the fight is back after the answer. */
    d6-header:has(~ main.on-map),
    main.prompted.on-map > .latest,
    main.prompted.on-map d6-fight {
      display: none;
    }
    .sheet {
      padding-block: 6px;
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
    .action,
    main.prompted > .action {
      max-height: none;
    }
    .latest {
      max-height: 84px;
      margin: 0;
    }
  }
`;
