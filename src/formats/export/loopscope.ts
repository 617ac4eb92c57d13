import type { OwnScenario } from "../../scenarios/own/own-scenario.ts";
import type { Run } from "../../trace/run.ts";

export const LOOPSCOPE_FORMAT = { format: "loopscope", version: 1 } as const;

export interface LoopscopeFile {
  runs?: readonly Run[];
  scenarios?: readonly OwnScenario[];
}

/** Loopscope's own file, which loses nothing. */
export function toLoopscopeJson(contents: LoopscopeFile): string {
  return `${JSON.stringify({ ...LOOPSCOPE_FORMAT, ...contents }, null, 2)}\n`;
}
