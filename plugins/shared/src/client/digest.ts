/** `crypto.subtle` needs a secure context, and a table on a LAN is plain http. */
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

export const digest = (text: string): string => bytesToHex(sha256(utf8ToBytes(text)));
