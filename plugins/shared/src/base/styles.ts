import { css } from "lit";
import { controlStyles } from "./controls.styles.ts";
import { fieldStyles } from "./fields.styles.ts";
import { readoutStyles } from "./readouts.styles.ts";
import { textStyles } from "./text.styles.ts";

const touchStyles = css`
  @media (pointer: coarse) {
    button,
    input,
    select,
    .tick {
      min-height: 42px;
    }
    button.small {
      min-height: 34px;
    }
    /* Any smaller, and iOS zooms in on focus. */
    input,
    select,
    textarea {
      font-size: 16px;
    }
  }
`;

/** What every component shares, as one sheet. Where two parts disagree, the later one wins. */
export const common = css`${textStyles}${readoutStyles}${controlStyles}${fieldStyles}${touchStyles}`;
