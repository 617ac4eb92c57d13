import { stringify } from "safe-stable-stringify";
import { Reader } from "../../engine/read/reader.ts";
import { joinedText } from "../../formats/import/messages/parts.ts";
import { eventsOf, type RunEvent } from "../../run/events.ts";
import type { ClientRequest } from "./client-request.ts";
import type { Memo } from "./memo.ts";
import type { RunLog } from "./run-log.ts";

/** A person's message lifts any stop but that of a limit on the whole run, which holds until it is changed. */
export function liftsStop(asked: ClientRequest, log: RunLog, memo: Memo): boolean {
  const { policy, state, events } = log.supervisor;
  const guard = log.stop?.guard;
  const limit = guard === "cost" || guard === "tokens" ? policy[guard] : undefined;
  const isForTheRun = guard === "toolCalls" || (limit && limit.per === "run");
  const isResent = asked.marks.request === memo.request;
  const holds = (isForTheRun || isResent) && stringify(policy) === stringify(state.policy);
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
    return reader.message({ type: "user-said", ...said }).speaker === "person";
  });
}
