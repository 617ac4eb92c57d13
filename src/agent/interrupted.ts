import { parseWholePolicy } from "../engine/policy-file.ts";
import { eventsOf, type RunEvent } from "../run/events.ts";
import { Pairing } from "../run/pairing.ts";
import { interruptedEnd, type Run } from "../run/run.ts";
import { hasEffect, inDoubt, INTERRUPTIONS, kindOf } from "./call-tools.ts";

const FAILED = { status: "error", text: INTERRUPTIONS.cancelled } as const;

/**
 * The events that end a run whose tab closed, as Stop would have ended it. Every call gets a result, or a resumed run
 * would wait for it and record no later ones. A write or a send that was in progress is marked as in doubt.
 */
export function closingEvents({ settings, events }: Pick<Run, "settings" | "events">): RunEvent[] {
  const end = interruptedEnd(events.at(-1));
  const stamp = { atMs: end.atMs, agent: end.agent };
  const { calls, modelCalls } = Pairing.of(events);
  const specs = eventsOf(events, "leg-started").at(-1)?.tools ?? [];

  const results = calls
    .filter(({ result }) => !result)
    .map(({ request: { call, tool } }): RunEvent => {
      const spec = specs.find(({ name }) => name === tool);
      const isInDoubt = spec && settings && hasEffect(kindOf(parseWholePolicy(settings).policy, spec));
      const result = isInDoubt ? inDoubt(INTERRUPTIONS.cancelled) : FAILED;
      return { type: "tool-returned", call, ...result, ...stamp };
    });
  const last = modelCalls.at(-1);
  const isSkipped = events.slice(last?.index).some(({ type }) => type === "tools-skipped");
  const count = isSkipped ? 0 : (last?.unseen.length ?? 0);
  return [
    ...cutOffCall(events.at(-1)),
    ...results,
    ...(count > 0 ? [{ type: "tools-skipped", count, ...stamp } as const] : []),
    end,
  ];
}

/** Where the last event is a model request, it is charged its reservation, as the daily budget has counted it. */
export function cutOffCall(last: RunEvent | undefined): RunEvent[] {
  if (last?.type !== "model-requested") return [];
  const { atMs, agent, purpose, reserved: charge } = last;
  return [
    { type: "model-failed", atMs, agent, purpose, charge, message: "The tab closed before a reply came." },
  ];
}
