import { css } from "lit";

export const cardStyles = css`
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
  article[data-kind="chat"] {
    background: var(--d6-raised);
  }
  article[data-kind="chat"] p {
    white-space: pre-line;
  }
  a {
    color: var(--d6-accent);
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
  .harm.missed {
    background: var(--d6-panel);
    color: var(--d6-muted);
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
  article.undone .dice {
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
`;
