import { css } from "lit";

/** Buttons, inputs, menu items and tabs. */
export const controlStyles = css`
  button,
  input,
  select,
  textarea {
    min-height: 34px;
    max-width: 100%;
    padding: 4px 10px;
    border: 1px solid var(--d6-line);
    border-radius: 2px;
    background: var(--d6-raised);
    color: inherit;
    font: inherit;
  }
  input,
  select,
  textarea {
    min-width: 0;
    border-color: var(--d6-edge);
    background: var(--d6-ground);
  }
  button:has(.unseen) {
    position: relative;
  }
  button {
    cursor: pointer;
    font-weight: 500;
    overflow-wrap: break-word;
  }
  button:hover:enabled {
    border-color: var(--d6-accent);
  }
  button:disabled,
  button[aria-disabled="true"] {
    cursor: default;
    opacity: 0.5;
  }
  /* The delay keeps a quick answer from flashing. */
  [aria-busy="true"] {
    cursor: progress;
    animation: waiting 0s 0.15s forwards;
  }
  @keyframes waiting {
    to {
      opacity: 0.6;
      background-image: repeating-linear-gradient(135deg, #8886 0 6px, transparent 6px 12px);
    }
  }
  button.primary {
    border-color: transparent;
    background: var(--d6-accent);
    color: var(--d6-on-accent);
    font-weight: 700;
  }
  button.primary:hover:enabled {
    filter: brightness(1.12);
  }
  button.small {
    min-height: 26px;
    padding: 0 8px;
    font-size: 12.5px;
  }
  button.bare {
    min-height: 24px;
    padding: 0;
    border: 0;
    background: none;
    font: inherit;
    letter-spacing: inherit;
    text-align: inherit;
    text-transform: inherit;
  }
  svg.icon {
    flex: none;
    width: 1.3em;
    height: 1.3em;
    fill: currentColor;
    vertical-align: middle;
  }
  button:has(> .icon) {
    display: inline-flex;
    align-items: center;
    justify-content: center;
    gap: 6px;
  }
  button.large {
    min-height: 46px;
    font-size: 15px;
    letter-spacing: 0.07em;
    text-transform: uppercase;
    clip-path: polygon(0 0, 100% 0, 100% calc(100% - 10px), calc(100% - 10px) 100%, 0 100%);
    outline-color: currentColor;
    outline-offset: -6px;
  }
  button.large:not(.primary) {
    clip-path: none;
  }
  button.quiet {
    border-color: transparent;
    background: none;
  }
  button.iconic {
    position: relative;
    flex: none;
    min-width: 34px;
    padding: 0;
  }
  d6-menu > button:is(*, .small),
  a.item {
    display: flex;
    align-items: center;
    color: inherit;
    font-weight: 500;
    text-decoration: none;
    justify-content: start;
    gap: 10px;
    width: 100%;
    min-height: 38px;
    padding: 4px 10px;
    border-color: transparent;
    background: none;
    font-size: 14px;
    text-align: left;
  }
  d6-menu > button > .icon,
  .item > .icon {
    color: var(--d6-accent);
  }
  d6-menu > .caption {
    padding: 8px 10px 2px;
  }
  button.value {
    text-decoration: underline dotted var(--d6-edge);
    text-underline-offset: 3px;
  }
  button.value:hover {
    color: var(--d6-accent);
  }
  summary {
    padding: 4px 0;
    color: var(--d6-muted);
    cursor: pointer;
  }

  .tabs {
    display: flex;
    overflow-x: auto;
    border-bottom: 1px solid var(--d6-line);
    scrollbar-width: thin;
  }
  .tabs button {
    flex: 1 0 auto;
    padding-inline: 5px;
    letter-spacing: 0.03em;
    border: 0;
    border-radius: 0;
    background: none;
    color: var(--d6-muted);
    font-size: 13px;
    outline-offset: -2px;
  }
  .tabs button[aria-pressed="true"] {
    box-shadow: inset 0 -2px var(--d6-accent);
    color: var(--d6-ink);
    font-weight: 700;
  }
`;
