/** The call limit is three limits: on a run, on one reply and on one tool. A resumed run needs room under each. */
import type { SettingPath } from "../../engine/names.ts";
import type { Policy } from "../../engine/policy.ts";
import { ruleFor } from "../../engine/tool-rules.ts";
import { eventsOf, type RunEvent } from "../../run/events.ts";
import { callsIn, Pairing } from "../../run/pairing.ts";

export interface CallLimit {
  path: SettingPath;
  /** Set where it is that tool's own limit. */
  tool?: string;
  /** The lowest value that lets the agent ask again for what it was stopped at. */
  least: number;
}

/** The call limits in `policy` that would stop a resumed run at the same call that stopped its parent. */
export function tooLowCallLimits(events: readonly RunEvent[], policy: Policy): CallLimit[] {
  const verdicts = eventsOf(events, "guard-fired").map(({ verdict }) => verdict);
  const stop = verdicts.find(({ guard, action }) => guard === "toolCalls" && action === "stop");
  // The guard counts every call that no other guard refused, and so the one that it stopped too.
  const refused = new Set(verdicts.flatMap(({ action, toolCall }) => (action === "refuse" ? toolCall : [])));
  const counted = Pairing.of(events).calls.filter(({ request }) => !refused.has(request.call));
  const stopped = counted.find(({ request }) => request.call === stop?.toolCall);
  if (!stopped) return [];

  const { tool } = stopped.request;
  const limits = policy.toolCalls || undefined;
  const toTool = counted.filter(({ request }) => request.tool === tool);
  return [
    { path: ["toolCalls", "max"], least: counted.length + 1, limit: limits?.max },
    {
      path: ["toolCalls", "perReply"],
      least: stopped.step ? callsIn(stopped.step) : 1,
      limit: limits?.perReply,
    },
    {
      path: ["tools", tool, "maxCalls"],
      tool,
      least: toTool.length + 1,
      limit: ruleFor(policy, tool)?.maxCalls,
    },
  ].filter(({ least, limit = Infinity }) => limit < least);
}
