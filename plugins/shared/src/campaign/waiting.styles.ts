import { css } from "lit";

/** A note, above the sheet, of something that the table is waiting for. */
export const waitingStyles = css`
  section {
    margin-bottom: 10px;
    padding: 6px 12px;
    border: 1px dashed var(--d6-warn);
  }
  p.grow {
    flex-basis: 180px;
  }
`;
