import type { Json } from "../../run/json.ts";

/** Past these, a record, file or run is refused. Sizes are of the unzipped text, and `fileBytes` is for compressed files alone. */
export const LIMITS = { documentChars: 256e6, fileBytes: 2e9, callsInRun: 100_000, nesting: 200 };

export type Limits = typeof LIMITS;

export function isDeeperThan(levels: number, value: Json): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}
