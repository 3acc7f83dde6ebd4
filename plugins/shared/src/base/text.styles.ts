import { css } from "lit";

/** Type, and the few layouts that every component uses. */
export const textStyles = css`
  :host {
    display: block;
    min-width: 0;
    color: var(--d6-ink);
    font: 14px / 1.4 var(--d6-font);
    overflow-wrap: anywhere;
  }
  *,
  ::before,
  ::after {
    box-sizing: border-box;
  }
  h1,
  h2,
  h3,
  p,
  ul,
  ol,
  dl,
  dd {
    margin: 0;
    padding: 0;
  }
  ul,
  ol {
    list-style: none;
  }
  :focus-visible {
    outline: 2px solid var(--d6-accent);
    outline-offset: 2px;
  }
  h2.ruled,
  h3,
  legend,
  dt,
  .caption,
  .field > label > span {
    color: var(--d6-muted);
    font: 600 11px / 1.6 var(--d6-mono);
    letter-spacing: 0.1em;
    text-transform: uppercase;
  }
  .ruled {
    display: flex;
    align-items: center;
    gap: 8px;
  }
  .ruled::after {
    content: "";
    flex: 1;
    border-top: 1px solid var(--d6-line);
  }
  small,
  .muted {
    color: var(--d6-muted);
  }
  small {
    font-size: 12px;
  }
  .figure {
    font-family: var(--d6-mono);
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  .row {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px;
  }
  .stack {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
    align-content: start;
  }
  .grow {
    flex: 1;
    min-width: 0;
  }
  .unseen,
  .iconic > span {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
  }
`;
