import { css } from "lit";

/** Nearly opaque, so that it can be read over any picture. */
export const cardStyles = css`
  .card {
    border: 1px solid var(--d6-line);
    background: color-mix(in srgb, var(--d6-panel) 96%, transparent);
    box-shadow: 0 3px 12px #0008;
  }
  .caption {
    font-size: 13px;
  }
  .tag {
    flex: none;
    font-size: 13px;
    letter-spacing: 0.04em;
    text-transform: uppercase;
    white-space: nowrap;
  }
  .cut {
    min-width: 0;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
`;

export const layoutStyles = [
  cardStyles,
  css`
    :host {
      position: fixed;
      inset: 0;
      overflow: hidden;
      font-size: 17px;
      line-height: 1.25;
    }
    main {
      position: relative;
      display: grid;
      grid-template: minmax(0, 1fr) / minmax(0, 1fr);
      width: calc(100% / var(--scale, 1));
      height: calc(100% / var(--scale, 1));
      padding: 12px;
      scale: var(--scale, 1);
      transform-origin: 0 0;
    }
    .together {
      grid-template: 68px minmax(0, 1fr) 160px / 250px minmax(0, 1fr) 300px;
      gap: 10px;
      padding: 16px 20px;
    }
    .together .order {
      grid-area: 1 / 1 / 2 / 4;
    }
    .together .party {
      grid-area: 2 / 1 / 4 / 2;
    }
    .together d6-overlay-map {
      grid-area: 2 / 2 / 3 / 4;
    }
    .together:has(d6-overlay-landmate) d6-overlay-map {
      grid-column-end: 3;
    }
    .together .exchanges {
      grid-area: 3 / 2 / 4 / 4;
    }
    .together d6-overlay-landmate {
      grid-area: 2 / 3;
      align-self: start;
    }
    .together:has(.crowd) {
      grid-template-columns: 560px minmax(0, 1fr) 230px;
    }
    .trouble {
      position: absolute;
      z-index: 2;
      top: 12px;
      right: 12px;
      max-width: calc(100% - 24px);
      padding: 6px 12px;
      color: var(--d6-warn);
    }
    @keyframes arrive {
      from {
        opacity: 0;
        translate: 0 10px;
      }
    }
  `,
];
