import { digest } from "./shared.ts";

/** Every browser derives the same id, so a write that is made twice makes one document. */
export const documentId = (...parts: (string | number)[]): string => digest(parts.join(" ")).slice(0, 16);
