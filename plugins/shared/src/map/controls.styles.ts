import { css } from "lit";

/** The map's frame, and the toolbar and panel that float over it. */
export const controlStyles = css`
  :host {
    position: relative;
    container: map / size;
    overflow: clip;
  }
  .frame {
    position: absolute;
    inset: 0;
    overflow: clip;
    background: var(--d6-fog);
    cursor: crosshair;
    outline: none;
    touch-action: none;
    user-select: none;
    -webkit-user-select: none;
  }
  .frame[data-tool="play"] {
    cursor: default;
  }
  .frame:focus-visible::after {
    content: "";
    position: absolute;
    inset: 0;
    border: 2px solid var(--d6-accent);
    pointer-events: none;
  }
  .sheet {
    position: absolute;
    inset: 0;
    transform-origin: 0 0;
    will-change: transform;
    pointer-events: none;
  }
  /* The camera counts on this overdraw. */
  .sheet > svg {
    position: absolute;
    inset: -50%;
    width: 200%;
    height: 200%;
    will-change: transform;
  }

  .top,
  .foot {
    position: absolute;
    z-index: 1;
    display: flex;
    gap: 4px;
    padding: 6px;
    pointer-events: none;
  }
  .top {
    inset: 0 0 auto;
    flex-wrap: wrap;
  }
  .foot {
    inset: auto 0 0;
    flex-direction: column;
    align-items: center;
    max-height: 70%;
  }
  .tools,
  .panel,
  .keys {
    border: 1px solid var(--d6-line);
    border-radius: 3px;
    background: var(--d6-panel);
    box-shadow: 0 2px 10px #0003;
    pointer-events: auto;
  }
  .tools {
    display: flex;
    flex-wrap: wrap;
  }
  .tools.view {
    margin-left: auto;
  }
  .top:has(.preparing)::after {
    content: "";
    order: 1;
    flex-basis: 100%;
    margin-top: -4px;
  }
  .tools.preparing {
    order: 2;
  }
  button.icon {
    display: flex;
    align-items: center;
    justify-content: center;
    gap: 5px;
    min-width: 34px;
    padding: 0 7px;
    border: 0;
    border-radius: 2px;
    background: none;
    font-size: 12.5px;
    white-space: nowrap;
    outline-offset: -2px;
  }
  button.icon:hover {
    color: var(--d6-accent);
  }
  button.icon[aria-pressed="true"] {
    background: var(--d6-accent);
    color: var(--d6-on-accent);
    outline-color: var(--d6-on-accent);
    outline-offset: -4px;
  }
  .icon svg {
    flex: none;
    width: 18px;
    height: 18px;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.8;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  .view .icon:not(.named) span,
  .preparing .icon[aria-pressed="false"] span {
    display: none;
  }
  .panel {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    min-height: 0;
    max-width: min(100%, 680px);
    padding: 6px 8px;
    overflow-y: auto;
    scrollbar-width: thin;
  }
  .line {
    flex-wrap: nowrap;
  }
  .line > button {
    flex: none;
    white-space: nowrap;
  }
  .plan {
    justify-content: end;
  }
  .plan p {
    flex: 1 1 auto;
    font-size: 13px;
    line-height: 1.25;
  }
  .actor {
    gap: 3px 12px;
  }
  .actor > * {
    flex: 1 1 auto;
  }
  .row.arms {
    gap: 4px;
    min-width: 0;
    overflow-x: auto;
    scrollbar-width: none;
  }
  .arms > * {
    min-height: 34px;
    padding-inline: 8px;
    font-size: 12.5px;
    outline-offset: -2px;
  }
  .menu {
    position: relative;
    display: flex;
    flex: none;
    align-items: center;
    gap: 6px;
    border: 1px solid var(--d6-edge);
    border-radius: 3px;
    background: var(--d6-ground);
    white-space: nowrap;
  }
  .menu.weapon {
    flex: 1 1 auto;
    min-width: 84px;
  }
  .menu > span {
    flex: 1;
    overflow: hidden;
    text-overflow: ellipsis;
  }
  .menu::after {
    content: "";
    border: 4px solid transparent;
    border-top-color: currentColor;
    border-bottom: 0;
  }
  .menu:has(:focus-visible) {
    outline: 2px solid var(--d6-accent);
  }
  .menu select {
    position: absolute;
    inset: 0;
    width: 100%;
    min-height: 0;
    height: 100%;
    opacity: 0;
    cursor: pointer;
  }
  .line > .summary {
    flex: 1 1 auto;
    min-width: 76px;
  }
  .summary {
    display: flex;
    align-items: center;
    gap: 8px;
    line-height: 1.2;
  }
  .summary p {
    display: grid;
  }
  .summary b {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .summary strong {
    color: var(--tone);
    font-size: 22px;
  }
  button.fire {
    min-width: 72px;
    background: var(--d6-bad);
    letter-spacing: 0.06em;
    text-transform: uppercase;
  }
  .risks {
    display: flex;
    flex-wrap: wrap;
    gap: 3px;
    max-height: 41px;
    overflow-y: auto;
    scrollbar-width: thin;
  }
  .keys {
    padding: 2px 8px;
    color: var(--d6-muted);
    font-size: 12px;
  }
  .start {
    height: 100%;
    padding: 16px;
    align-content: safe center;
    justify-items: center;
    overflow-y: auto;
    text-align: center;
  }

  @container map (max-width: 600px) {
    .tools:not(.preparing) .icon span {
      display: none;
    }
  }
  @container map (max-width: 480px) {
    .foot {
      padding: 0;
    }
    .panel {
      width: 100%;
      gap: 4px;
      padding: 4px 6px;
      border-width: 1px 0 0;
      border-radius: 0;
    }
    .actor .summary {
      flex-basis: 100%;
    }
    .actor .summary p {
      display: flex;
      align-items: baseline;
      gap: 8px;
      min-width: 0;
    }
    .actor .summary small {
      flex: 1;
      overflow: hidden;
      text-overflow: ellipsis;
      white-space: nowrap;
    }
  }
  /* While a prompt takes half of a small screen, the rest is all map. */
  @container map (max-height: 340px) {
    .asked > :is(.top, .foot) {
      display: none;
    }
  }
  @media (pointer: coarse) {
    button.icon {
      min-width: 40px;
      min-height: 38px;
    }
    @container map (max-width: 600px) {
      button.zoom {
        display: none;
      }
    }
  }
`;
