import type { Run } from "../../run/run.ts";
import { clip, messageOf } from "../../run/words.ts";

export interface Problem {
  file: string;
  message: string;
}

/** A fault that costs one run, and leaves the others of its file alone. */
export function runProblem(
  file: string,
  { id, source }: Pick<Run, "id" | "source">,
  error: unknown,
): Problem {
  return { file, message: `The run "${clip(source?.id ?? id, 80)}" is left out. ${messageOf(error)}` };
}
