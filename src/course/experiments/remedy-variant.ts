import { paragraphs } from "../../agent/prompt.ts";
import type { Remedy } from "../../analysis/loops/loop.ts";
import { Pairing } from "../../run/pairing.ts";
import type { Run } from "../../run/run.ts";
import { lowerFirst } from "../../run/words.ts";
import { providerNameOf } from "../scenarios/own/from-run.ts";
import type { Variant } from "./experiment.ts";

/**
 * The variant that tests a remedy. Only the user knows what a mended tool would give, so a remedy for the cause starts
 * as a clearer result, for them to edit. There is none where the loop began with no call.
 */
export function variantFor(remedy: Remedy, { events }: Run, firstCall: number): Variant | undefined {
  const title = lowerFirst(remedy.title.replace(/\.$/, ""));
  if (remedy.target === "prompt") return { name: `Prompt: ${title}`, addPrompt: remedy.line };
  if (remedy.target === "policy") return { name: `Guard: ${title}`, limits: remedy.change };
  const { request, result } = Pairing.of(events).calls[firstCall - 1] ?? {};
  if (!request) return undefined;
  const tool = providerNameOf(request.tool);
  const advice = `Calling ${tool} again will give the same. Try another way, or tell the user what is in the way.`;
  return {
    name: "Tool: a clearer result",
    toolResult: { tool, text: paragraphs(result?.text ?? "", advice) },
  };
}
