import { css } from "lit";

/** The tones of good and bad, and what wears them: tags, notices, bars and lists. */
export const readoutStyles = css`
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
`;
