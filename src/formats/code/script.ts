import type { RunEvent } from "../../run/events.ts";
import type { Json } from "../../run/json.ts";
import { addKnown } from "../../run/totals.ts";
import type { CheckResult, Measure, Usage } from "../../run/values.ts";

/** One step of a run, with all that came of it. A step that was stopped before its call has only its size. */
interface ScriptedStep {
  inputTokens?: number;
  text?: string;
  calls?: { tool: string; args: Json; outcome: { result: string } | { error: string } }[];
  usage?: Pick<Usage, "inputTokens" | "outputTokens">;
  costUsd?: number | null;
  measure?: Measure;
  check?: CheckResult;
  /** The message that met its answer, from a person or a hook. */
  userSays?: string;
}

const NOT_RUN = { error: "This call did not run, so the script has no result for it." };

/** A rejection is the library's to make. Any other verdict on an answer leaves the next word to the harness. */
function isNoAside(event: RunEvent): boolean {
  return event.type === "guard-fired" ? event.verdict.action === "reject" : event.type !== "answer-checked";
}

export function scriptOf(events: readonly RunEvent[]): ScriptedStep[] {
  const script: ScriptedStep[] = [];
  let step: ScriptedStep = {};
  let returned = 0;
  for (const [index, event] of events.entries()) {
    switch (event.type) {
      case "model-requested":
        if (event.purpose === "forced-answer") return script;
        if (event.purpose !== "reflection" && event.retry === 0)
          script.push((step = { inputTokens: event.reserved.usage?.inputTokens }));
        break;
      case "model-replied": {
        const { usage, costUsd } = event.charge;
        // The library makes no reflection, so the step before one pays for it.
        if (event.purpose === "reflection") step.costUsd = addKnown(step.costUsd ?? null, costUsd);
        else {
          returned = 0;
          step.text = event.text;
          step.calls = event.calls.map(({ tool, args }) => ({ tool, args, outcome: NOT_RUN }));
          step.usage = usage
            ? { inputTokens: usage.inputTokens, outputTokens: usage.outputTokens }
            : undefined;
          step.costUsd = costUsd;
        }
        break;
      }
      case "tool-returned": {
        const [call, text] = [step.calls?.[returned++], event.text ?? ""];
        if (call && event.status !== "refused")
          call.outcome = event.status === "ok" ? { result: text } : { error: text };
        break;
      }
      case "measured":
        step.measure = event.measure;
        break;
      case "answer-checked":
        step.check = event.check ?? undefined;
        break;
      case "user-said": {
        const last = events.slice(0, index).findLast(isNoAside);
        if (last?.type === "model-replied" && last.purpose !== "reflection") step.userSays = event.text;
        break;
      }
      default:
    }
  }
  return script;
}
