import { css } from "lit";

export const sheetStyles = css`
  section.stack {
    gap: 10px;
  }
  .heading {
    display: flex;
    align-items: center;
    gap: 12px;
  }
  .heading > .face {
    font-size: 56px;
  }
  .heading .row {
    gap: 2px 8px;
  }
  h2 {
    font-size: 24px;
    letter-spacing: 0.04em;
    line-height: 1.15;
    text-transform: uppercase;
  }
  h2 button.value {
    text-decoration: none;
  }
  .vitals {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 22px;
  }
  .vitals dd {
    font-size: 18px;
    font-weight: 600;
  }
  .points {
    flex: 1 1 270px;
  }
  .points dd {
    display: flex;
    align-items: center;
    gap: 10px;
  }
  .points .bar {
    flex: 1;
    width: 0;
    height: 10px;
  }
  .suit {
    display: grid;
    gap: 2px;
    padding: 4px 10px;
    border-left: 3px solid var(--d6-edge);
  }
  .unspent {
    padding: 6px 10px;
    border-left: 3px solid var(--d6-accent);
    background: color-mix(in srgb, var(--d6-accent) 10%, transparent);
  }
  .actions {
    gap: 4px;
  }
  d6-stance {
    margin-left: auto;
  }
  /* On a phone the weapons and the first skills must not start below the fold. */
  @media (max-width: 600px), (max-height: 480px) {
    section.stack {
      gap: 6px;
    }
    .heading {
      gap: 8px;
    }
    .heading > .face {
      font-size: 40px;
    }
    h2 {
      font-size: 19px;
    }
    .vitals {
      gap: 4px 12px;
    }
    .vitals dt {
      letter-spacing: 0.02em;
    }
    .vitals dd {
      font-size: 14px;
    }
    .points {
      flex-basis: 105px;
    }
    .points dd {
      gap: 6px;
    }
    .actions {
      flex-wrap: nowrap;
      overflow-x: auto;
      scrollbar-width: thin;
    }
    .actions > * {
      flex: none;
    }
  }
`;
