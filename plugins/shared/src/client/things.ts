import type { State, Thing } from "./messages.ts";

export const thingIn = (state: State, id = ""): Thing | undefined =>
  state.characters[id] ?? state.landmates[id] ?? state.cover[id];

export const drawnWeapon = ({ weapons = {} }: Partial<Thing> = {}): string | undefined =>
  Object.keys(weapons).find((id) => weapons[id]?.drawn);
