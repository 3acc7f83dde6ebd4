/** The parts of the overlay, each with its size in pixels on a stream of 720 lines. */
export const PARTS = {
  order: [1280, 96],
  party: [288, 560],
  map: [800, 450],
  exchange: [720, 260],
  landmate: [420, 380],
} as const;

export const WHOLE = [1280, 720] as const;

export type Part = keyof typeof PARTS;

export const isPart = (name: string): name is Part => Object.hasOwn(PARTS, name);
