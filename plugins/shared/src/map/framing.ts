import type { SeenMap } from "../client/messages.ts";
import type { Camera } from "./camera.ts";
import { type Token, tokenFor } from "./scene.ts";
import { type Box, boxAround } from "./shapes.ts";
import type { MapView } from "./tool.ts";

/** In pixels a metre: on a smaller scale, tokens crowd each other. */
const ROOMY = 22;
/** How much larger it must make things to leave some of the map out. */
const WORTH_CROPPING = 1.1;
/** How much taller the frame must grow to be fitted again. */
const WORTH_REFITTING = 1.3;
/** In metres. */
const MARGIN = { wide: 6, close: 2 };

const placesOf = (tokens: readonly Token[]) => tokens.map(({ at }) => at);

export const within = ({ width, height }: SeenMap, { left, top, right, bottom }: Box): Box => ({
  left: Math.max(left, 0),
  top: Math.max(top, 0),
  right: Math.min(right, width),
  bottom: Math.min(bottom, height),
});

/** Points the camera at what there is to see, until the user takes it over. */
export class Framing {
  private last: { size?: string; width?: number; height?: number; tokens?: readonly Token[] } = {};
  /** The least height of the frame since it was fitted. On a phone a prompt takes most of it for a while. */
  private lowest = Infinity;

  constructor(
    private readonly view: MapView,
    private readonly camera: Camera,
    private readonly isFogged: () => boolean,
  ) {}

  /** Shows all that is known of the map. */
  fit(): void {
    this.camera.fit(this.known);
    this.camera.steered = false;
  }

  /** Call it after each drawing. It leaves the camera alone while everyone is in the frame, so that taps land. */
  follow(): void {
    const { view, camera, last } = this;
    const { map, tokens, selection, table } = view;
    const { width, height } = camera;
    const size = `${map.width} ${map.height}`;
    this.last = { size, width, height, tokens };
    if (size === last.size && width === last.width && height === last.height && tokens === last.tokens) return;
    camera.confineTo(map.width, map.height);
    const people = tokens.filter(({ lost, kind }) => !lost && kind !== "cover");
    const close = boxAround(placesOf(people), MARGIN.close);
    const hasMoved = ({ id, at }: Token) => String(tokenFor(last.tokens ?? [], id)?.at) !== String(at);
    const hasLeft = people.some((token) => hasMoved(token) && !camera.shows(token.at));
    this.lowest = Math.min(this.lowest, height);
    const isStale = hasLeft || width !== last.width || height > this.lowest * WORTH_REFITTING;
    if (size !== last.size || (isStale && !camera.steered)) {
      const { known } = this;
      const isPreparing = table.isGm && !table.state.combat;
      const gain = Math.min(camera.scaleFor(close), ROOMY) / camera.scaleFor(known);
      if (people.length && !isPreparing && gain > WORTH_CROPPING) this.crop(close);
      else camera.fit(known);
      camera.steered = false;
      this.lowest = height;
    } else if (height !== last.height) {
      if (!camera.steered && !people.every(({ at }) => camera.shows(at))) camera.centreOn(close);
      const selected = tokenFor(tokens, selection[0]);
      if (selected) camera.reveal(selected.at);
    }
  }

  /** Where it costs little, the map keeps its whole height, so that no empty band stands over a cropped foot. */
  private crop(close: Box): void {
    const { camera, known } = this;
    const tall = { ...close, top: known.top, bottom: known.bottom };
    const loss = Math.min(camera.scaleFor(close), ROOMY) / camera.scaleFor(tall);
    camera.fit(loss < WORTH_CROPPING ? tall : close, ROOMY);
  }

  private get known(): Box {
    const { map, tokens } = this.view;
    if (!this.isFogged() || !tokens.length) return { left: 0, top: 0, right: map.width, bottom: map.height };
    const { left, top, right, bottom } = boxAround(placesOf(tokens), MARGIN.wide);
    const corners = Object.values(map.walls).flatMap(({ points }) => points);
    return within(map, boxAround([...corners, [left, top], [right, bottom]], 1));
  }
}
