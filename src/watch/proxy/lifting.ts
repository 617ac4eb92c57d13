import { stringify } from "safe-stable-stringify";
import { Reader } from "../../engine/read/reader.ts";
import { joinedText } from "../../formats/import/messages/parts.ts";
import { eventsOf, type RunEvent } from "../../run/events.ts";
import { BUDGET, type Budget } from "./budget.ts";
import type { ClientRequest } from "./client-request.ts";
import type { Memo } from "./memo.ts";
import type { RunLog } from "./run-log.ts";

/** What a person can always say to lift a stop. A bare "continue" is what a harness says too. */
export const GO_ON_ANYWAY = "continue anyway";

/** A limit on the whole run holds until it is changed. */
export function holdsForTheRun({ stop, supervisor: { policy } }: RunLog): boolean {
  const guard = stop?.guard;
  const limit = guard === "cost" || guard === "tokens" ? policy[guard] : undefined;
  return guard === "toolCalls" || guard === BUDGET || (limit ? limit.per === "run" : false);
}

/** A person's message lifts any stop but that of a limit on the whole run. Where it only observes, only `--budget` stops. */
export function liftsStop(
  asked: ClientRequest,
  log: RunLog,
  memo: Memo,
  budget: Budget | undefined,
): boolean {
  const { policy, state, events, isObserving } = log.supervisor;
  if (log.stop?.guard === BUDGET) return !budget?.stopped.has(log.id);
  if (isObserving) return true;
  const isResent = asked.marks.request === memo.request;
  const holds = (holdsForTheRun(log) || isResent) && stringify(policy) === stringify(state.policy);
  const isOtherAgent = asked.marks.agent !== memo.agent;
  return !holds && (hasPersonSpoken(asked, events) || (isOtherAgent && isPastTheLoop(asked, log)));
}

/** A request that offers none of the loop's tools is a later stage of the work, such as a supervisor or a writer. */
function isPastTheLoop({ demands }: ClientRequest, { supervisor, stop }: RunLog): boolean {
  const calls = stop?.reason === "no_progress" ? stop.evidence.calls : [];
  const looped = eventsOf(supervisor.events, "tool-requested").filter(({ call }) => calls.includes(call));
  return looped.length > 0 && looped.every(({ tool }) => !demands.tools.includes(tool));
}

/** Whether a person has said something since the last reply, by the guards' own test: "go on" does not count. */
function hasPersonSpoken({ prompt: { messages } }: ClientRequest, events: readonly RunEvent[]): boolean {
  const reader = new Reader({ tools: {} });
  for (const event of eventsOf(events, "user-said")) reader.message(event);
  const latest = messages.slice(
    messages.findLastIndex(({ speaker }) => speaker === "agent" || speaker === "tool") + 1,
  );
  return latest.some(({ speaker, parts }) => {
    const said = { text: joinedText(parts), injected: speaker !== "user", atMs: 0, agent: "" };
    const insists =
      !said.injected &&
      said.text.toLowerCase().includes(GO_ON_ANYWAY) &&
      !said.text.includes("Loopscope stopped");
    return insists || reader.message({ type: "user-said", ...said }).speaker === "person";
  });
}
