import type { OwnScenario } from "../../scenarios/own/own-scenario.ts";
import type { JsonObject } from "../../trace/json.ts";
import type { Run } from "../../trace/run.ts";

export const LOOPSCOPE_FORMAT = { format: "loopscope", version: 1 } as const;

/** What a backup holds besides its runs. */
export interface Saved {
  /** Each `file` is a policy file. */
  policies?: readonly { name: string; file: JsonObject }[];
  scenarios?: readonly OwnScenario[];
}

export interface LoopscopeFile extends Saved {
  runs?: readonly Run[];
}

/** Loopscope's own file, which loses nothing. */
export function toLoopscopeJson(contents: LoopscopeFile): string {
  return `${JSON.stringify({ ...LOOPSCOPE_FORMAT, ...contents }, null, 2)}\n`;
}
