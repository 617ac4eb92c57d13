/** What a loop's remedy changes in the settings of the next run. */
import { stringify } from "safe-stable-stringify";
import { paragraphs } from "../../agent/prompt.ts";
import { withChange } from "../../analysis/loops/limits.ts";
import type { Remedy } from "../../analysis/loops/loop.ts";
import { taskOf } from "../../course/scenarios/task.ts";
import type { Draft } from "./draft.ts";

type Applicable = Exclude<Remedy, { target: "cause" }>;
type Settings = Pick<Draft, "scenario" | "request" | "instructions" | "switches" | "choice">;

/** Returns `undefined` if the settings already include the remedy. */
export function changeFor(remedy: Applicable, settings: Settings): Partial<Settings> | undefined {
  if (remedy.target === "prompt") {
    const { instructions } = taskOf(settings).agents[0];
    return instructions.includes(remedy.line)
      ? undefined
      : { instructions: paragraphs(instructions, remedy.line) };
  }
  const { preset, policy: before } = settings.choice;
  const policy = withChange(before, remedy.change);
  return stringify(policy) === stringify(before) ? undefined : { choice: { preset, policy } };
}
