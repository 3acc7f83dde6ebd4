import { css } from "lit";

/** The panels of the tools that prepare a map. */
export const preparingStyles = css`
  .choices {
    display: flex;
    flex-wrap: wrap;
    gap: 2px;
  }
  .choices + .choices {
    margin-left: 8px;
  }
  .choices button[aria-pressed="true"],
  .cards button[aria-pressed="true"] {
    border-color: var(--d6-accent);
    box-shadow: inset 0 -2px var(--d6-accent);
    color: var(--d6-accent);
  }
  .cards {
    display: flex;
    gap: 4px;
    margin: 0;
    padding: 0 0 2px;
    overflow-x: auto;
    list-style: none;
    scrollbar-width: thin;
  }
  .cards button {
    display: grid;
    align-content: start;
    width: 176px;
    height: 100%;
    padding: 4px 8px;
    text-align: left;
    white-space: normal;
    cursor: grab;
  }
  input.length {
    width: 6em;
  }
`;
