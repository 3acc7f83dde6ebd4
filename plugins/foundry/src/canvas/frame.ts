/** Between a scene's pixels and the table's metres. The map is the scene's rectangle, without its padding. */
import type { Point, SeenMap } from "../shared.ts";
import type { Geometry, Pixel, Scene, Scenes } from "./ports.ts";

const METRES: [RegExp, number][] = [
  [/^(m|met(er|re)s?)$/, 1],
  [/^(ft|feet|foot|')$/, 0.3048],
  [/^(yds?|yards?)$/, 0.9144],
  [/^(km|kilomet(er|re)s?)$/, 1000],
  [/^(mi|miles?)$/, 1609.344],
];

/** The length of one of a scene's units, if they are any that are known. */
export function metresIn(units: string): number | undefined {
  const name = units.trim().toLowerCase().replace(/\.$/, "");
  return METRES.find(([names]) => names.test(name))?.[1];
}

const rounded = (metres: number) => Math.round(metres * 1e4) / 1e4;

export class Frame {
  /** `scale` is the metres that a pixel covers. */
  constructor(
    readonly geometry: Geometry,
    readonly scale: number,
  ) {}

  get rectangle(): string {
    const { left, top, width, height } = this.geometry;
    return `${[left, top, width, height]} `;
  }

  /** It changes whenever the same pixel would be another place on the map, and with the grid. */
  get key(): string {
    return `${this.rectangle}${this.size.width} ${this.size.grid}`;
  }

  /** As `map.set` takes it. */
  get size(): { width: number; height: number; grid: number } {
    const { width, height, cell, square } = this.geometry;
    const metres = (pixels: number) => rounded(pixels * this.scale);
    return { width: metres(width), height: metres(height), grid: square ? metres(cell) : 0 };
  }

  /** Whether the map is the scene's size times this, to a pixel. */
  fits({ width, height }: SeenMap, factor = 1): boolean {
    const near = (metres: number, pixels: number) => Math.abs(metres / factor / this.scale - pixels) <= 1;
    return near(width, this.geometry.width) && near(height, this.geometry.height);
  }

  toMetres({ x, y }: Pixel): Point {
    const { left, top } = this.geometry;
    return [rounded((x - left) * this.scale), rounded((y - top) * this.scale)];
  }

  toPixel([x, y]: Point): Pixel {
    const { left, top } = this.geometry;
    return { x: Math.round(left + x / this.scale), y: Math.round(top + y / this.scale) };
  }

  /** Nothing, for a point in the padding. */
  placeOf(pixel: Pixel): Point | undefined {
    const [[x, y], { width, height }] = [this.toMetres(pixel), this.size];
    return x >= 0 && y >= 0 && x <= width && y <= height ? [x, y] : undefined;
  }
}

export function frameOf({ geometry }: Scene): Frame | undefined {
  const unit = metresIn(geometry.units);
  return unit ? new Frame(geometry, (geometry.distance * unit) / geometry.cell) : undefined;
}

/** A scene that is the table's map. */
export interface Link {
  scene: Scene;
  frame: Frame;
  map: SeenMap;
}

/** A duplicate of a scene has the original's flags, so a source begins with the id of the scene that it is for. */
export const sourceOf = ({ id, agreed: { source } }: Scene): string | undefined =>
  source?.startsWith(id.toLowerCase()) ? source : undefined;

export function linkTo(scene: Scene | undefined, map: SeenMap | undefined): Link | undefined {
  const frame = scene && map?.source && map.source === sourceOf(scene) && frameOf(scene);
  return frame ? { scene, frame, map } : undefined;
}

/** The map stays in step with its scene even while another is active, such as a handout. */
export const linkIn = (scenes: Scenes, map: SeenMap | undefined): Link | undefined =>
  scenes.all().flatMap((scene) => linkTo(scene, map) ?? [])[0];
