import { plural } from "../../run/words.ts";
import { defineGuard, type Watcher } from "../guard.ts";
import { hasCalls } from "../observation.ts";
import { decades, inFull, range, whole } from "../setting.ts";
import { ruleFor, type ToolRules } from "../tool-rules.ts";
import { stop } from "../verdict.ts";

export const toolCalls = defineGuard({
  key: "toolCalls",
  label: "Call limit",
  ending: "it made too many calls",
  explanation:
    "Limits the number of tool calls. A step limit does not do this, because one reply can ask for hundreds.",
  lesson: "cost-ceiling",
  advice:
    "Give the agent a tool that takes many items in one call, or tell it to make a few calls at a time.",
  settings: { max: whole("Most calls in a run", 100), perReply: whole("Most calls in one reply", 20) },
  main: { key: "max", stops: [...range(1, 9), ...decades(10, 3)], format: inFull },
  canTest: hasCalls,
  code: () => ({ beforeCall: ['if (++calls > #) return stop("budget_exceeded");'] }),
  sees: ["call"],
  watch: (limits, rules) => watchCalls(rules, limits),
  // A tool's own `maxCalls` holds even where the limits on all calls are off.
  watchWhenOff: (rules) => watchCalls(rules),
});

/** Counts the calls that run: in all, in one reply and for each tool. */
function watchCalls(rules: ToolRules, limits?: { max: number; perReply: number }): Watcher<"call"> {
  const byTool = new Map<string, number>();
  let inRun = 0;
  let [reply, inReply] = [0, 0];

  return (seen, _, earlier) => {
    if (seen.reply !== reply) [reply, inReply] = [seen.reply, 0];
    if (earlier.some(({ action }) => action === "refuse")) return undefined;
    const { call, tool } = seen;
    // An approved call was counted when it was blocked.
    const added = seen.isApproved ? 0 : 1;
    byTool.set(tool, (byTool.get(tool) ?? 0) + added);
    inRun += added;
    inReply += 1;
    return (
      overLimit(call, inRun, limits?.max, "in a run") ??
      overLimit(call, inReply, limits?.perReply, "in one reply") ??
      overLimit(call, byTool.get(tool) ?? 0, ruleFor(rules, tool)?.maxCalls, `to ${tool}`)
    );
  };
}

function overLimit(call: number, measured: number, limit: number | undefined, scope: string) {
  if (limit === undefined || measured <= limit) return undefined;
  const sentence = `Call ${call} would pass the limit of ${plural(limit, "call")} ${scope}.`;
  return stop("budget_exceeded", sentence, { calls: [call], measured, limit });
}
