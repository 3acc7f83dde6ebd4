import type { Args } from "./messages.ts";

export const isMap = (value: unknown): value is Args =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * Applies a JSON Merge Patch (RFC 7396). What did not change keeps its identity, so it need not be drawn again.
 * The maps it makes have no prototype, because `constructor` is a legal id.
 */
export function patched<Value>(target: Value | undefined, patch: unknown): Value {
  if (!isMap(patch)) return patch as Value;
  const result: Args = Object.assign(Object.create(null), isMap(target) ? target : undefined);
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else result[key] = patched(result[key], value);
  }
  return result as Value;
}
