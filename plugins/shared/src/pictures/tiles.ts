import type { Client } from "../client/client.ts";
import { tableOf } from "../client/links.ts";

/** The name of a tile's file. The small one has a quarter of the side. */
export const tileFile = (address: string, small = false): string => `${address}${small ? "-small" : ""}.webp`;

/** `address` is a value of a picture's `tiles`. */
export const tileUrl = (client: Client, address: string, small = false): string =>
  `${client.address}pictures/${tableOf(client.key)}/${tileFile(address, small)}`;
