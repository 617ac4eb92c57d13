import { plural } from "../../run/words.ts";
import { stop, defineCustomGuard } from "../guard.ts";
import { ruleFor } from "../policy.ts";

/** Counts the calls that run: in all, in one reply and for each tool. */
export const toolCalls = defineCustomGuard({
  name: "toolCalls",
  sees: ["call"],

  // A tool's own `maxCalls` holds even where the limits on all calls are off.
  watch(policy) {
    const limits = policy.toolCalls || undefined;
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
        overLimit(call, byTool.get(tool) ?? 0, ruleFor(policy, tool)?.maxCalls, `to ${tool}`)
      );
    };
  },
});

function overLimit(call: number, measured: number, limit: number | undefined, scope: string) {
  if (limit === undefined || measured <= limit) return undefined;
  const sentence = `Call ${call} would pass the limit of ${plural(limit, "call")} ${scope}.`;
  return stop("budget_exceeded", sentence, { calls: [call], measured, limit });
}
