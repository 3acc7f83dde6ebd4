/** `crypto.subtle` needs a secure context, and Foundry on a LAN is plain http. */
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

export const digest = (text: string): string => bytesToHex(sha256(utf8ToBytes(text)));

/** Every browser derives the same id, so a write that is made twice makes one document. */
export const documentId = (...parts: (string | number)[]): string => digest(parts.join(" ")).slice(0, 16);
