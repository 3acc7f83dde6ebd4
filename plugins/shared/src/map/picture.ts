import { nothing, svg } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { Client } from "../client/client.ts";
import type { SeenMap } from "../client/messages.ts";
import { tileUrl } from "../pictures/tiles.ts";
import { type Box, overlap } from "./shapes.ts";

/** The pixels along the side of a tile, in each of its two sizes. */
const TILE = { full: 512, small: 128 };

/** Every small tile, and the full ones over them where the small would blur. So nothing is blank while they load. */
export function pictureLayer(client: Client, { picture, width, height }: SeenMap, pixel: number, area: Box) {
  if (!picture) return nothing;
  const [across, down] = [width / picture.width, height / picture.height];
  const tiles = Object.entries(picture.tiles ?? {}).map(([place, address]) => {
    const [x = 0, y = 0] = place.split(",").map((each) => Number(each) * TILE.full);
    const [right, bottom] = [Math.min((x + TILE.full) * across, width), Math.min((y + TILE.full) * down, height)];
    return { place, address, left: x * across, top: y * down, right, bottom };
  });
  const blurs = ((TILE.full * across) / pixel) * devicePixelRatio > TILE.small * 1.25;
  // Each laps half a pixel over the next, or the floor would show between them.
  const images = (some: typeof tiles, small: boolean) =>
    repeat(
      some,
      ({ place }) => place,
      ({ address, left, top, right, bottom }) => svg`<image href=${tileUrl(client, address, small)} x=${left} y=${top}
        width=${right - left + pixel / 2} height=${bottom - top + pixel / 2} preserveAspectRatio="none"></image>`,
    );
  return svg`<g aria-hidden="true">${images(tiles, true)}${images(blurs ? tiles.filter((tile) => overlap(tile, area)) : [], false)}</g>`;
}
