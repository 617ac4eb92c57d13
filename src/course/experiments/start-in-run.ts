/** Starts an experiment partway through a recorded run. */
import type { EventOf, RunEvent } from "../../run/events.ts";
import { InputError } from "../../run/input-error.ts";
import { Pairing, type PairedCall } from "../../run/pairing.ts";
import type { Run } from "../../run/run.ts";
import { titleOfRun } from "../../run/title.ts";
import type { ToolCall } from "../../run/values.ts";
import { plural } from "../../run/words.ts";
import { SCENARIOS } from "../scenarios/catalogue.ts";
import { providerNameOf, scenarioFromRun } from "../scenarios/own/from-run.ts";
import type { OwnScenario } from "../scenarios/own/own-scenario.ts";
import type { Start } from "./experiment.ts";

/** With the run's own scenario where that is at hand, and else with tools that answer from the recording. */
export function startInRun(run: Run, call: number, own: readonly OwnScenario[] = []): Start {
  const { scenario: id, request, instructions, switches } = run.settings ?? {};
  const scenario = SCENARIOS.some((one) => one.id === id) ? id : own.find((one) => one.id === id);
  const from = { runId: run.id, title: titleOfRun(run), call, events: historyOf(run, call) };
  if (scenario) return { scenario, request, instructions, switches, from };
  const lane = laneOf(run, call);
  const events = run.events.flatMap(({ lane: its, ...event }) =>
    its === lane || event.type === "leg-started" ? [event] : [],
  );
  const recorded = scenarioFromRun({ ...run, events });
  // What the person said later answered other replies than the new ones.
  return {
    scenario: { ...recorded, title: from.title, request: recorded.request || from.title, followUps: [] },
    from,
  };
}

function laneOf({ events }: Run, call: number): string | undefined {
  return events.find((event) => event.type === "tool-requested" && event.call === call)?.lane;
}

const FREE = { usage: null, costUsd: 0 };

/**
 * What the agent that made this call had been sent, through the call's result, as the events of a run of Loopscope's own.
 * It has no verdicts, and costs nothing, since an experiment counts only what it spends itself.
 */
function historyOf(run: Run, last: number): RunEvent[] {
  const { calls: all, modelCalls } = Pairing.of(run.events);
  if (last > all.length)
    throw new InputError(`This run has ${plural(all.length, "call")}, so it cannot start at call ${last}.`);
  const lane = laneOf(run, last);
  const end = all[last - 1]?.index ?? (modelCalls[0]?.index ?? all[0]?.index ?? run.events.length) - 1;
  const own = run.events
    .map((event, index) => ({ event, index }))
    .filter(({ event, index }) => event.lane === lane && index <= end);
  // What came before a compaction was no longer sent, but for the task.
  const start = own.findLast(({ event }) => event.type === "compacted")?.index ?? 0;
  const task = own.find(({ event }) => event.type === "user-said");
  const replies = new Map(modelCalls.map((reply) => [reply.index, reply]));
  const orphans = new Map(all.filter(({ step }) => !step).map((call) => [call.index, call]));

  const history: RunEvent[] = [];
  let number = 0;
  // A built-in scenario's state may depend on the time, and on which agent is at work.
  const stampOf = ({ atMs, agent }: RunEvent) =>
    run.settings ? { atMs, agent } : { atMs: 0, agent: "agent" };
  function addReply(
    at: RunEvent,
    reply: Partial<EventOf<"model-requested">> & { text: string },
    asked: PairedCall[],
  ) {
    const { purpose = "step", instruction, text } = reply;
    const calls = asked.map(({ request }, place): ToolCall => ({
      id: `call_${number + place + 1}`,
      tool: providerNameOf(request.tool),
      args: request.args ?? {},
    }));
    history.push(
      {
        ...stampOf(at),
        type: "model-requested",
        purpose,
        ...(instruction && { instruction }),
        retry: 0,
        waitMs: 0,
        reserved: FREE,
        keptBack: FREE,
      },
      {
        ...stampOf(at),
        type: "model-replied",
        purpose,
        text,
        calls,
        charge: FREE,
        estimated: false,
        cutShort: false,
      },
    );
    for (const [place, { request, result }] of asked.entries()) {
      const { status = "ok", text: returned = null } = result ?? {};
      history.push(
        { ...stampOf(request), type: "tool-requested", call: (number += 1), ...(calls[place] as ToolCall) },
        { ...stampOf(result ?? request), type: "tool-returned", call: number, status, text: returned },
      );
    }
  }

  for (const { event, index } of own.filter((one) => one.index >= start || one === task)) {
    const [reply, orphan] = [replies.get(index), orphans.get(index)];
    if (event.type === "leg-started" && run.settings)
      history.push({ ...event, continues: undefined, policy: undefined });
    if (event.type === "user-said")
      history.push({
        ...stampOf(event),
        type: "user-said",
        text: event.text,
        injected: event.injected && event !== task?.event,
        replacesHistory: event.replacesHistory,
      });
    if (orphan) addReply(event, { text: "" }, [orphan]);
    const asked = reply?.calls.filter(({ request }) => request.call <= last) ?? [];
    if (reply?.outcome?.type === "model-replied" && (asked.length > 0 || reply.outcome.text))
      addReply(event, { ...reply.request, text: reply.outcome.text }, asked);
  }
  if (!task)
    history.unshift({ atMs: 0, agent: "agent", type: "user-said", text: titleOfRun(run), injected: false });
  return history;
}
