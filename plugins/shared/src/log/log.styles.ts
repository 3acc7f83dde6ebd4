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
  .brief .tag {
    white-space: nowrap;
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
  .scroll {
    position: relative;
    overflow-y: auto;
    overflow-anchor: none;
    scrollbar-width: thin;
    outline-offset: -2px;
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
  .empty {
    padding: 12px;
  }
`;
