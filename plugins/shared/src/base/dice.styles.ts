import { css } from "lit";

export const diceStyles = css`
  .dice {
    display: flex;
    flex-wrap: var(--d6-dice-wrap, wrap);
    align-items: center;
    gap: 3px;
    color: var(--d6-muted);
    & span {
      display: flex;
      gap: 3px;
      line-height: var(--d6-die-size, 26px);
    }
    .chain {
      flex-wrap: wrap;
      padding: 2px 5px 0 2px;
      margin-top: -2px;
      border-radius: 4px;
      background: color-mix(in srgb, var(--d6-accent) 14%, transparent);
    }
    .chain b {
      color: var(--d6-ink);
      font: 700 13px / var(--d6-die-size, 26px) var(--d6-mono);
    }
    .aside {
      flex-wrap: wrap;
      margin-left: 6px;
    }
    .aside .regular > path:first-child {
      stroke-dasharray: 3 2;
    }
    & svg {
      width: var(--d6-die-size, 26px);
      min-width: 0;
    }
    & path {
      fill: var(--d6-raised);
      stroke: var(--d6-edge);
    }
    & svg path.pips {
      fill: none;
      stroke: var(--d6-ink);
      stroke-width: 3.8;
      stroke-linecap: round;
    }
    .regular + .wild {
      margin-left: 8px;
    }
    .wild path {
      fill: var(--d6-wild);
      stroke: var(--d6-warn);
    }
    .wild path.pips {
      stroke: var(--d6-on-wild);
    }
    .reroll path {
      stroke: var(--d6-warn);
    }
    .reroll path.pips {
      stroke: var(--d6-warn);
    }
    .regular.blank path.pips {
      stroke: var(--d6-muted);
    }
    & svg path.score {
      fill: none;
      stroke: var(--d6-good);
      stroke-width: 1.8;
      stroke-linecap: round;
    }
    & svg path.lost {
      stroke: var(--d6-bad);
    }
    @media (prefers-reduced-motion: no-preference) {
      & svg {
        animation: land 0.3s ease-out;
      }
    }
  }
  @keyframes land {
    from {
      transform: rotate(-120deg) scale(0.4);
      opacity: 0;
    }
  }
`;
