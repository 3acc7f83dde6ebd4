import { css } from "lit";

/** How a form's fields are laid out. */
export const fieldStyles = css`
  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(140px, 1fr));
    gap: 10px 12px;
    align-items: start;
  }
  .fields.scores {
    grid-template-columns: repeat(auto-fill, minmax(112px, 1fr));
  }
  fieldset:has(> .fields) {
    padding: 2px 10px 10px;
    border: 1px solid var(--d6-line);
  }
  fieldset:has(> .fields) > legend {
    padding-inline: 4px;
  }
  .field,
  .field > label:not(.tick) {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 2px;
  }
  .field:has(textarea, [type="file"]),
  .fields > fieldset {
    grid-column: 1 / -1;
  }
  .field.alone {
    padding-top: 19px;
  }
  fieldset {
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
  }
  legend {
    padding: 0 0 2px;
  }
  .fields > fieldset > .row {
    align-items: end;
  }
  .row.wide {
    width: 100%;
    align-items: end;
  }
  .row.entry {
    flex: 0 1 170px;
    flex-wrap: nowrap;
    align-items: end;
  }
  .row.entry:has(fieldset) {
    flex-basis: 100%;
  }
  .row.entry > button {
    flex: none;
    min-height: 34px;
  }
  .row.entry > .field,
  .row.wide > .field {
    flex: 1 1 110px;
  }
  .tick {
    display: inline-flex;
    align-items: center;
    gap: 7px;
    min-height: 34px;
    padding: 0 10px;
    border: 1px solid var(--d6-line);
    border-radius: 3px;
    cursor: pointer;
  }
  .tick:has(:checked) {
    border-color: var(--d6-accent);
    background: color-mix(in srgb, var(--d6-accent) 10%, transparent);
  }
  .tick input {
    flex: none;
    min-height: 0;
    margin: 0;
    accent-color: var(--d6-accent);
  }
`;
