/** Which emblem a thing has, how much room it takes, and its token as a picture. */
import type { State } from "../client/messages.ts";
import { EMBLEMS, type Kind } from "./drawings.ts";

export { EMBLEMS, type Kind };

const PLAIN = { character: "person", landmate: "landmate", cover: "crate" };
const VEHICLE_SQUARES: Record<string, number> = { car: 3, van: 4, helicopter: 5, tank: 5 };

/** A side has a shape as well as a colour. A picture cannot follow the theme, so these suit any floor. */
export const FRAMES = {
  friend: { colour: "#62b8ff", ground: "#0d2740", shape: "M1.5 20a18.5 18.5 0 1 0 37 0 18.5 18.5 0 1 0-37 0z" },
  foe: {
    colour: "#ff6f61",
    ground: "#3a1210",
    shape: "M20 1.5 26 6h8v8l4.5 6-4.5 6v8h-8l-6 4.5-6-4.5H6v-8l-4.5-6L6 14V6h8z",
  },
  neutral: {
    colour: "#b9c6b0",
    ground: "#232b24",
    shape: "M7 2.5h26A4.5 4.5 0 0 1 37.5 7v26a4.5 4.5 0 0 1-4.5 4.5H7A4.5 4.5 0 0 1 2.5 33V7A4.5 4.5 0 0 1 7 2.5z",
  },
};

export type Frame = keyof typeof FRAMES;

export const kindOf = ({ characters, landmates }: State, id: string): Kind =>
  id in characters ? "character" : id in landmates ? "landmate" : "cover";

/** House content has no emblem of its own, and nor has anything from before there were emblems. */
export const emblemOf = (kind: Kind, emblem = ""): string =>
  Object.hasOwn(EMBLEMS[kind], emblem) ? emblem : PLAIN[kind];

/** A token's width, in squares of a metre. */
export const squaresOf = (kind: Kind, emblem?: string): number =>
  kind === "landmate" ? (VEHICLE_SQUARES[emblemOf(kind, emblem)] ?? 2) : 1;

/** An SVG file. It has a size, since a canvas turns it into a texture of that many pixels. */
export function tokenPicture(kind: Kind, emblem: string, frame: Frame): string {
  const { colour, ground, shape } = FRAMES[frame];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="512" height="512" viewBox="0 0 40 40">
<path d="${shape}" fill="${ground}" stroke="#06090c" stroke-width="3" stroke-linejoin="round"/>
<path d="${shape}" fill="none" stroke="${colour}" stroke-width="2" stroke-linejoin="round"/>
<path d="${EMBLEMS[kind][emblem]}" transform="translate(8 8)" fill="#f2f6f8" fill-rule="evenodd"/>
</svg>
`;
}
