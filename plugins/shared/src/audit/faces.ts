/** The derivation in docs/dice.md. `crypto.subtle` needs a secure context, and a table on a LAN is plain http. */
import { hmac } from "@noble/hashes/hmac.js";
import { sha256, sha512 } from "@noble/hashes/sha2.js";
import { bytesToHex, hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { digest } from "../client/digest.ts";

const BLOCK = 50;
const UNBIASED = 252;
/** Starts each seed of version 2, so that its session cannot be passed off as one with fewer checks. */
export const MARK = "64367632";

export const hashOf = (seed: string): string | undefined =>
  /^[0-9a-f]{64}$/.test(seed) ? bytesToHex(sha256(hexToBytes(seed))) : undefined;

export const mixed = (mix: string, entropy: string): string => digest(`${mix}:${entropy}`);

export function facesOf(seed: string): (mix: string, position: number) => number | undefined {
  const blocks = new Map<string, number[]>();
  return (mix, position) => {
    const name = `${mix}:${Math.floor(position / BLOCK)}`;
    const faces = blocks.get(name) ?? [];
    for (let attempt = 0; faces.length < BLOCK; attempt++) {
      for (const byte of hmac(sha512, hexToBytes(seed), utf8ToBytes(`${name}:${attempt}`))) {
        if (byte < UNBIASED) faces.push((byte % 6) + 1);
      }
    }
    blocks.set(name, faces);
    return faces[position % BLOCK];
  };
}
