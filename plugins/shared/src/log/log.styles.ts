import { css } from "lit";

export const logStyles = css`
  :host {
    position: relative;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    min-height: 0;
  }
  :host([filtered]) {
    grid-template-rows: auto minmax(0, 1fr);
  }
  :host([latest]) {
    --d6-die-size: 18px;
    --d6-dice-wrap: nowrap;
    grid-template-rows: minmax(auto, 1fr) auto;
    overflow-y: auto;
  }
  /* With too little room for both, the roll comes before its buttons. */
  .scroll:has(+ .offers) {
    min-height: 46px;
  }
  article.brief {
    grid-template-columns: minmax(0, 1fr);
    gap: 0;
    padding: 2px 10px;
    border-top: 0;
    font-size: 13px;
    line-height: 1.3;
  }
  .brief .roll-line > * {
    line-height: 1.2;
    white-space: nowrap;
  }
  @media (max-height: 640px) {
    .rolled p {
      overflow: hidden;
      text-overflow: ellipsis;
      white-space: nowrap;
    }
  }
  .row.offers {
    flex-wrap: nowrap;
    overflow-x: auto;
    padding: 1px 10px 2px;
    scrollbar-width: none;
    white-space: nowrap;
  }
  .news {
    position: absolute;
    bottom: 8px;
    justify-self: center;
    box-shadow: 0 2px 10px #0006;
  }
  .filters {
    flex-wrap: nowrap;
    gap: 0;
    border-bottom: 1px solid var(--d6-line);
  }
  .filters > :is(input, select) {
    border: 0;
    border-radius: 0;
    background: var(--d6-panel);
    outline-offset: -2px;
  }
  .filters input {
    flex: 1;
    width: 0;
  }
  .paging {
    justify-content: center;
    padding: 8px;
  }
  article[data-kind="chat"] {
    background: var(--d6-raised);
  }
  article[data-kind="chat"] p {
    white-space: pre-line;
  }
  a {
    color: var(--d6-accent);
  }
  .scroll {
    position: relative;
    overflow-y: auto;
    overflow-anchor: none;
    scrollbar-width: thin;
    outline-offset: -2px;
  }
  article {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    padding: 7px 10px;
    contain: content;
    border-top: 1px solid var(--d6-line);
    border-left: 3px solid var(--tone, transparent);
    font-size: 13.5px;
  }
  article.routine {
    grid-template-columns: minmax(0, 1fr) auto;
    padding-block: 2px;
    border-top: 0;
    color: var(--d6-muted);
    font-size: 12px;
  }
  .routine > div {
    align-self: center;
  }
  .routine > details:not([open]) {
    order: 1;
  }
  .routine > details[open] {
    grid-column: 1 / -1;
  }
  .routine summary {
    white-space: nowrap;
  }
  article[data-kind="round"],
  article[data-kind="combat"],
  article[data-kind="session"] {
    padding-block: 4px;
    color: var(--d6-accent);
    background: var(--d6-ground);
    font-size: 12px;
    font-weight: 600;
    letter-spacing: 0.04em;
  }
  article.exchange {
    --d6-die-size: 21px;
    --d6-dice-wrap: nowrap;
    margin: 4px 6px;
    padding: 0 8px 6px;
    border-top: 0;
    background: var(--d6-raised);
  }
  :host([latest]) article.exchange {
    --d6-die-size: 18px;
    margin: 0;
    padding-bottom: 2px;
  }
  :host([latest]) .exchange summary {
    gap: 0;
    padding-top: 2px;
  }
  .exchange summary {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    padding: 6px 0 0;
    color: inherit;
    list-style: none;
    outline-offset: 0;
  }
  .exchange summary::-webkit-details-marker {
    display: none;
  }
  .exchange details > div {
    display: grid;
    gap: 3px;
    margin-top: 6px;
    padding-top: 6px;
    border-top: 1px solid var(--d6-line);
    font-size: 12.5px;
  }
  .parties,
  .harm {
    display: flex;
    align-items: center;
    gap: 4px;
  }
  .parties > b {
    overflow: hidden;
    font-weight: 650;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .parties > .face {
    font-size: 22px;
  }
  .parties > .icon {
    color: var(--d6-muted);
  }
  .parties > .opener {
    margin-left: auto;
  }
  details[open] .opener {
    rotate: 180deg;
  }
  .exchange strong {
    flex: none;
    color: var(--tone);
    letter-spacing: 0.08em;
    text-transform: uppercase;
  }
  .exchange .verdict {
    font-size: 15px;
  }
  .harm {
    gap: 6px;
    padding: 0 6px;
    background: color-mix(in srgb, var(--d6-bad) 8%, var(--d6-panel));
  }
  .harm .tag {
    padding: 0;
    background: none;
  }
  .harm .lost {
    color: var(--d6-bad);
    font-size: 17px;
  }
  .headline {
    color: var(--d6-warn);
    font-size: 12.5px;
  }
  article.undone {
    border-left-color: transparent;
    color: var(--d6-muted);
  }
  article.undone d6-dice {
    opacity: 0.45;
  }
  .undone :is(.parties, .harm) b {
    text-decoration: line-through;
  }
  .roll-line {
    flex-wrap: nowrap;
  }
  .verdict {
    color: var(--tone, var(--d6-ink));
    font-size: 19px;
  }
  .empty {
    padding: 12px;
  }
`;
