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

/** Indented, and at three bytes a character, this much still fits what an import takes as one document. */
const MOST_CHARS_IN_ONE = 30_000_000;

/** For contents too large to open again as one document: a Loopscope file a line. Gives nothing for any other. */
export function toLoopscopeLines(
  { runs = [], ...saved }: LoopscopeFile,
  mostChars = MOST_CHARS_IN_ONE,
): string | undefined {
  const lines = runs.map(
    (run, place) => `${JSON.stringify({ ...LOOPSCOPE_FORMAT, runs: [run], ...(place === 0 && saved) })}\n`,
  );
  return lines.reduce((chars, line) => chars + line.length, 0) > mostChars ? lines.join("") : undefined;
}
