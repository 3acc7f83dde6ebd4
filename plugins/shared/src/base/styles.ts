import { css } from "lit";

/** What every component shares: type, buttons, inputs, tags and the tones of good and bad. */
export const common = css`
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

  .good {
    --tone: var(--d6-good);
  }
  .warn {
    --tone: var(--d6-warn);
  }
  .bad {
    --tone: var(--d6-bad);
  }
  .secret {
    --tone: var(--d6-secret);
  }
  .accent {
    --tone: var(--d6-accent);
  }
  .plain {
    --tone: var(--d6-muted);
  }
  .tag {
    padding: 1px 6px;
    border-radius: 2px;
    color: var(--tone);
    font: 600 11px / 1.5 var(--d6-mono);
    background: color-mix(in srgb, var(--tone) 11%, transparent);
  }
  .notice {
    display: grid;
    gap: 6px;
    margin-bottom: 8px;
    padding: 8px 12px;
    border-left: 3px solid var(--tone, var(--d6-warn));
    background: color-mix(in srgb, var(--tone, var(--d6-warn)) 10%, var(--d6-panel));
  }
  .refusal {
    padding: 8px 12px;
    border-left: 3px solid var(--d6-bad);
    background: color-mix(in srgb, var(--d6-bad) 12%, transparent);
  }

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
  button.item,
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
  .lines li {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 5px 0;
    border-bottom: 1px solid var(--d6-line);
  }
  .lines li:last-child {
    border: 0;
  }
  .lines li > :not(.grow) {
    flex: none;
  }
  .lines b {
    display: block;
    font-weight: 600;
  }

  .bar {
    display: block;
    width: 100%;
    height: 8px;
    background: var(--d6-line);
  }
  .bar rect {
    fill: var(--tone);
  }
  .bar.warn rect {
    fill: color-mix(in srgb, var(--tone), var(--d6-wild));
  }
  .bar line {
    stroke: var(--d6-panel);
    stroke-width: 3;
  }
  .modifiers {
    display: flex;
    flex-wrap: wrap;
    gap: 0 12px;
    color: var(--d6-muted);
    font-size: 12px;
  }
  .modifiers li:has([open]) {
    flex-basis: 100%;
  }
  .modifiers b {
    color: var(--d6-ink);
    font-weight: 500;
  }

  @media (prefers-reduced-motion: no-preference) {
    .bar rect {
      transition: width 0.4s;
    }
  }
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
