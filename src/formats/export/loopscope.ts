import type { Run } from "../../trace/run.ts";

export const LOOPSCOPE_FORMAT = { format: "loopscope", version: 1 } as const;

/** Loopscope's own file, which loses nothing. */
export function toLoopscopeJson(runs: readonly Run[]): string {
  return `${JSON.stringify({ ...LOOPSCOPE_FORMAT, runs }, null, 2)}\n`;
}
