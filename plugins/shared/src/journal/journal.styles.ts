import { css } from "lit";

export const journalStyles = css`
  :host {
    container-type: inline-size;
  }
  .journal {
    display: grid;
    grid-template-columns: 200px minmax(0, 1fr);
    gap: 16px;
    align-items: start;
  }
  .contents h2 {
    margin: 8px 0 4px;
    color: var(--d6-muted);
    font-size: 11px;
    letter-spacing: 0.1em;
    text-transform: uppercase;
  }
  .contents li button {
    display: grid;
    justify-content: stretch;
    gap: 0;
    width: 100%;
    padding: 6px 8px;
    border: 0;
    border-left: 3px solid var(--d6-line);
    background: none;
    text-align: start;
    white-space: normal;
    overflow-wrap: anywhere;
  }
  .contents li + li {
    margin-top: 4px;
  }
  .contents li button[aria-current="true"] {
    border-color: var(--d6-accent);
    background: var(--d6-raised);
  }
  .contents small {
    font-weight: 400;
  }
  .open h2 {
    font-size: 22px;
    overflow-wrap: anywhere;
  }
  .open > .row:last-of-type {
    padding-bottom: 12px;
    border-bottom: 1px solid var(--d6-line);
  }
  .back {
    display: none;
  }
  @container (width < 560px) {
    .journal {
      grid-template-columns: minmax(0, 1fr);
    }
    .journal.reading .contents,
    .journal:not(.reading) .open {
      display: none;
    }
    .back {
      display: block;
    }
  }
`;
