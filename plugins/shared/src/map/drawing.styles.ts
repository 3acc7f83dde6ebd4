import { css } from "lit";
import { portraitStyles } from "../emblems/badge.ts";

/** How everything on the map looks. The widths of lines are in pixels at any zoom. */
export const drawingStyles = css`
  .sheet :is(path, circle, rect, line, polygon, polyline) {
    vector-effect: non-scaling-stroke;
  }
  .sheet text {
    fill: var(--d6-ink);
    font: 600 11px var(--d6-mono);
    text-anchor: middle;
    dominant-baseline: central;
    text-rendering: geometricPrecision;
  }

  .floor {
    fill: var(--d6-floor);
  }
  .edge {
    fill: none;
    stroke: var(--d6-edge);
    stroke-opacity: 0.6;
  }
  .grid {
    fill: none;
    stroke: var(--d6-accent);
    stroke-opacity: 0.14;
  }
  .haze {
    fill: var(--d6-muted);
    opacity: 0.2;
  }
  .zone {
    fill: url(#hatch);
    stroke: var(--d6-muted);
    stroke-dasharray: 2 4;
  }
  .sheet text.place {
    fill: var(--d6-muted);
    font-size: 10px;
    letter-spacing: 0.1em;
    text-transform: uppercase;
  }
  .fog {
    fill: var(--d6-fog);
  }
  .unknown {
    fill: url(#dots);
  }
  #dots rect {
    fill: var(--d6-edge);
    opacity: 0.4;
  }
  .fog.thin {
    opacity: 0.6;
  }
  .remembered {
    fill: #858585;
    shape-rendering: crispEdges;
  }

  .wall,
  .casing,
  .swing {
    fill: none;
    stroke: var(--d6-wall);
    stroke-width: 2.5;
    stroke-linecap: square;
    stroke-linejoin: bevel;
  }
  .casing {
    stroke: var(--d6-accent);
    stroke-width: 8;
    stroke-opacity: 0.12;
  }
  .casing.low {
    stroke-opacity: 0;
  }
  /* An edge that keeps a line clear on any picture. */
  .pictured .casing {
    stroke: var(--d6-floor);
    stroke-width: 4.5;
    stroke-opacity: 0.7;
  }
  .sheet .casing.door {
    stroke: var(--d6-floor);
    stroke-width: 8;
    stroke-linecap: butt;
    stroke-opacity: 1;
  }
  .crates {
    fill: var(--d6-muted);
    fill-opacity: 0.2;
  }
  .wall.low {
    stroke: var(--d6-muted);
    stroke-width: 2;
    stroke-dasharray: 5 3;
    stroke-linecap: butt;
  }
  .wall.window {
    stroke: var(--d6-accent);
    stroke-dasharray: 1.5 2;
    stroke-linecap: butt;
    stroke-width: 4.5;
  }
  .wall.door,
  .wall.secret-door {
    stroke: var(--d6-warn);
    stroke-width: 5;
    stroke-linecap: butt;
  }
  .wall.secret-door {
    stroke: var(--d6-secret);
    stroke-dasharray: 6 2;
  }
  .wall.open {
    stroke-width: 1.5;
    stroke-dasharray: 2 3;
  }
  .swing {
    stroke: var(--d6-warn);
    stroke-width: 1.2;
    stroke-opacity: 0.8;
  }
  .lock {
    fill: var(--d6-panel);
    stroke: var(--d6-warn);
    stroke-width: 1.5;
  }

  .token {
    --tone: var(--d6-muted);
    cursor: pointer;
  }
  .token.friend {
    --tone: var(--d6-friend);
  }
  .token.foe {
    --tone: var(--d6-foe);
  }
  .token.neutral {
    --tone: var(--d6-neutral);
  }
  .token .body {
    fill: color-mix(in srgb, var(--tone) 22%, var(--d6-panel));
    stroke: var(--tone);
    stroke-width: 2;
    pointer-events: fill;
  }
  .token.cover .body {
    stroke-width: 1.2;
  }
  .token.covert .body {
    stroke-dasharray: 4 2.5;
  }
  .token.lost .body {
    fill-opacity: 0.4;
    stroke-width: 1.2;
  }
  .token.down {
    opacity: 0.6;
  }
  .pin {
    --tone: var(--d6-accent);
    fill: var(--tone);
  }
  .pin.unshown {
    --tone: var(--d6-secret);
  }
  .pin rect {
    fill: var(--d6-panel);
    stroke: var(--tone);
    pointer-events: fill;
    cursor: pointer;
  }
  ${portraitStyles}
  .token .emblem {
    fill: var(--d6-ink);
    fill-rule: evenodd;
  }
  .number circle {
    fill: var(--tone);
  }
  .sheet .number text {
    fill: var(--d6-panel);
    font-size: 9px;
    font-weight: 800;
  }
  .token > text {
    font-weight: 700;
  }
  .token .cross,
  .token .turn,
  .cursor {
    fill: none;
    stroke: var(--tone);
    stroke-width: 2;
  }
  .token .turn,
  .cursor {
    stroke: var(--d6-accent);
    stroke-width: 2.5;
  }
  .token .selected {
    fill: var(--tone);
    fill-opacity: 0.16;
    stroke: var(--tone);
    stroke-opacity: 0.7;
  }
  .token .health {
    fill: var(--d6-line);
    stroke: var(--d6-floor);
    stroke-width: 2;
  }
  .token .left {
    fill: var(--tone);
  }
  .badge circle {
    fill: var(--d6-wild);
    stroke: var(--d6-floor);
  }
  .sheet .badge text {
    fill: var(--d6-on-wild);
    font-size: 9px;
  }
  .sheet text.name {
    font-size: 10.5px;
    paint-order: stroke;
    stroke: var(--d6-floor);
    stroke-width: 3;
    stroke-linejoin: round;
  }

  .guide,
  .area {
    fill: none;
    stroke: var(--tone, var(--d6-accent));
    stroke-width: 2;
    stroke-linejoin: round;
  }
  .guide {
    stroke-dasharray: 7 4;
  }
  .area {
    fill: var(--tone, var(--d6-accent));
    fill-opacity: 0.13;
    stroke-width: 1.2;
  }
  .dot {
    fill: var(--tone);
    stroke: var(--d6-floor);
  }
  .label rect {
    fill: var(--d6-panel);
    stroke: var(--tone);
  }
  .sheet .label text {
    fill: var(--tone);
    font-weight: 700;
  }
  .label.solid rect {
    fill: var(--tone);
  }
  .sheet .label.solid text {
    fill: var(--d6-panel);
  }
  .route,
  .reticle {
    fill: none;
    stroke: var(--tone, var(--d6-bad));
    stroke-width: 1.8;
    stroke-linejoin: round;
  }
  .route {
    stroke-width: 3;
  }
  .ring {
    fill-opacity: 0.08;
  }

  .shot,
  .burst,
  .ping {
    fill: none;
    stroke: var(--d6-warn);
    stroke-width: 3;
    stroke-linecap: round;
  }
  .shot.miss {
    stroke-width: 1.5;
  }
  .burst {
    stroke: var(--d6-bad);
  }
  .ping {
    stroke: var(--d6-secret);
  }
  .blast {
    fill: var(--d6-wild);
    fill-opacity: 0.3;
    stroke: var(--d6-bad);
    stroke-width: 2;
  }
  @media (prefers-reduced-motion: no-preference) {
    .standing {
      transition: transform 0.25s;
    }
    .effect {
      animation: fade 0.9s 1.5s forwards;
    }
    .blast,
    .burst {
      animation: spread 0.35s ease-out;
    }
    .ping {
      animation: spread 0.8s ease-out 3;
    }
  }
  @keyframes fade {
    to {
      opacity: 0;
    }
  }
  @keyframes spread {
    from {
      transform: scale(0.1);
    }
  }
`;
