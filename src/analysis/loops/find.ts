/** The loops of one run, each with its cause, its end and its remedies. */
import { isProgress } from "../../engine/observation.ts";
import type { Pattern } from "../../engine/patterns/pattern.ts";
import { eventsOf } from "../../run/events.ts";
import { successOf, type Run } from "../../run/run.ts";
import { chargeOf, knownTotalsOf } from "../../run/totals.ts";
import { lacksContent } from "../content.ts";
import { isReflection, type CallEntry } from "../entries.ts";
import { Timeline } from "../timeline.ts";
import { causeOf } from "./cause.ts";
import { toolsOf, type Finding } from "./finder.ts";
import { helps, keyOf, tryLimits } from "./limits.ts";
import type { Loop, LoopEnd, Remedy, RunLoops, Waste } from "./loop.ts";
import { LEFT_OUT_RESULT, leftOutCauseIn } from "./quote.ts";
import { remediesFor } from "./remedies.ts";
import { sketchOf } from "./sketch.ts";
import { sumKnown } from "./waste.ts";

export function runLoopsOf(run: Run, timeline = Timeline.of(run), success = successOf(run)): RunLoops {
  const { recording } = timeline;
  const { toolCalls, inputTokens, outputTokens, costUsd } = knownTotalsOf(run);
  // Where only some calls have a cost, their sum is what the loops are a part of.
  const chargedUsd = sumKnown(run.events.map((event) => chargeOf(event)?.costUsd ?? null));
  const limits = tryLimits(run, recording);
  const isResumed = eventsOf(run.events, "leg-started").at(-1)?.continues?.how === "resume";
  return {
    id: run.id,
    resumes: isResumed ? run.parentRunId : null,
    title: run.title,
    success,
    totals: {
      calls: toolCalls,
      tokens: inputTokens === null ? null : inputTokens + (outputTokens ?? 0),
      costUsd: chargedUsd === null ? costUsd : Math.max(chargedUsd, costUsd ?? 0),
    },
    lacksContent: lacksContent(run, recording),
    // A result's number means nothing in another run, so a loop that has only that shares its cause with no other.
    loops: loopsOf(run, timeline, limits).map((loop) =>
      LEFT_OUT_RESULT.test(loop.cause) && !leftOutCauseIn(loop.cause)
        ? { ...loop, key: loop.key + run.id }
        : loop,
    ),
    limits,
  };
}

/** In order of their start. */
export function loopsOf(
  run: Pick<Run, "events" | "source">,
  timeline: Timeline,
  knownLimits?: RunLoops["limits"],
): Loop[] {
  const { findings, waste } = timeline.loops;
  if (findings.length === 0) return [];
  const limits = knownLimits ?? tryLimits(run, timeline.recording);
  const endOf = endsIn(timeline);

  return findings.map((finding, place) => {
    const { pattern, sentence, first, last, firstCall, lastCall, wasted } = finding;
    const cause = causeOf(finding);
    const tools = toolsOf(finding);
    const span = {
      firstCall,
      lastCall,
      firstIndex: first.index,
      lastIndex: last.lastIndex,
      end: endOf(finding),
    };
    const limit = pattern.limits.find((one) => helps(one, span, limits));
    const stopCall = limit && limits[keyOf(limit)]?.stopCall;
    const detail =
      stopCall && stopCall <= lastCall
        ? `That stops this run at call ${stopCall}.`
        : "That acts inside this loop.";
    const ofPolicy: Remedy[] = limit ? [{ target: "policy", detail, ...limit }] : [];
    return {
      kind: pattern.kind,
      wastedCalls: wasted.flatMap((entry) => (entry.type === "call" ? entry.request.call : [])),
      tools,
      cause: cause.cause,
      key: JSON.stringify([pattern.kind, tools.toSorted(), cause.gist]),
      sentence,
      waste: waste.byLoop[place] as Waste,
      remedies: [...remediesFor(finding, cause, run.source?.format), ...ofPolicy],
      sketch: sketchOf(finding, timeline.calls),
      ...span,
    };
  });
}

/** The agent got out of a loop if a later call succeeded with something new, or a later reply said something new. */
function endsIn({ calls, modelCalls, recording }: Timeline): (finding: Finding) => LoopEnd {
  const lastIndex = Math.max(calls.at(-1)?.index ?? 0, modelCalls.at(-1)?.index ?? 0);
  const lastFreshReply = modelCalls.findLast(
    (one) => one.reply?.isStale === false && !isReflection(one) && one.request.purpose !== "forced-answer",
  );
  const lastWayOut = new Map<Pattern, number>();

  function isWayOut({ seen, index }: CallEntry, { alsoWastes }: Pattern): boolean {
    // A last call that gets a word or two, such as "Exited", only closes the run.
    if (!seen || !isProgress(seen) || (index === lastIndex && seen.signs.includes("terse"))) return false;
    // Where edits are part of the loop, another edit is no way out, and another error is one.
    return alsoWastes ? !alsoWastes(seen) : !seen.failure;
  }

  return ({ pattern, last }) => {
    const wayOut = lastWayOut.get(pattern) ?? calls.findLast((call) => isWayOut(call, pattern))?.index ?? 0;
    lastWayOut.set(pattern, wayOut);
    const gotOut =
      wayOut > last.index || (last.type === "model" && (lastFreshReply?.index ?? 0) > last.index);
    return gotOut ? "got-out" : recording.stop ? "stopped" : "ran-to-end";
  };
}
