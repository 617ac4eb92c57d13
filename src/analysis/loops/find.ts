/** The loops in one run, whatever its policy did about them. */
import { eventsOf } from "../../run/events.ts";
import { successOf, type Run } from "../../run/run.ts";
import { chargeOf, knownTotalsOf } from "../../run/totals.ts";
import { lacksContent } from "../content.ts";
import type { Recording } from "../recording.ts";
import type { Finding } from "./kind.ts";
import { KINDS } from "./kinds.ts";
import { helps, tryLimits } from "./limits.ts";
import type { Loop, LoopEnd, LoopKind, Remedy, RunLoops } from "./loop.ts";
import { LEFT_OUT_RESULT, leftOutCauseIn } from "./quote.ts";
import { sketchOf } from "./sketch.ts";
import { isIdle, makesProgress, storyOf, type Move, type Reply, type Story } from "./story.ts";
import { sumKnown, wasteOf } from "./waste.ts";

/**
 * A loop starts at its first, legitimate try, unless that was more than this many calls before the first wasted one.
 */
const LONGEST_LEAD = 20;

/** `recording` is that of the same events: a timeline's, a sample's, or `Recording.of(run.events, policy)`. */
export function runLoopsOf(run: Run, recording: Recording, success = successOf(run)): RunLoops {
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
    loops: loopsOf(run, recording, limits).map((loop) =>
      LEFT_OUT_RESULT.test(loop.cause) && !leftOutCauseIn(loop.cause)
        ? { ...loop, key: loop.key + run.id }
        : loop,
    ),
    limits,
  };
}

/** In order of their start. */
export function loopsOf(
  run: Pick<Run, "events" | "status">,
  recording: Recording,
  knownLimits?: RunLoops["limits"],
): Loop[] {
  const story = storyOf(run, recording);
  const findings = findingsIn(story);
  if (findings.length === 0) return [];
  const limits = knownLimits ?? tryLimits(run, recording);
  const wastes = wasteOf(
    run.events,
    findings.map(({ wasted }) => wasted),
  );

  const loops = findings.flatMap((finding, place): Loop | [] => {
    const { kind, first, wasted, tools, cause, gist, sentence } = finding;
    const [opening = first, last = first, waste] = [wasted[0], wasted.at(-1), wastes[place]];
    if (!waste) return [];
    const start = first.index < opening.index && opening.call - first.call <= LONGEST_LEAD ? first : opening;
    const span = {
      firstCall: start.call,
      lastCall: last.call,
      firstIndex: start.index,
      lastIndex: last.lastIndex,
      end: endOf(finding, last, story, recording),
    };
    const limit = KINDS[kind].limits.find((one) => helps(one, span, limits));
    const policy: Remedy | undefined = limit && {
      target: "policy",
      detail: "It would have acted inside this loop.",
      ...limit,
    };
    return {
      kind,
      wastedCalls: wasted.flatMap((one) => (one.type === "call" ? one.call : [])),
      tools,
      cause,
      key: JSON.stringify([kind, tools.toSorted(), gist]),
      sentence,
      waste,
      remedies: [...finding.remedies, policy].flatMap((remedy) => remedy || []),
      sketch: sketchOf(finding, story),
      ...span,
    };
  });
  return loops.toSorted((a, b) => a.firstIndex - b.firstIndex);
}

type Claimed = Finding & { kind: LoopKind; tools: string[] };

/** Lets each kind in turn claim its calls, so that none is counted twice. */
function findingsIn(story: Story): Claimed[] {
  const claimed = new Set<Move | Reply>();
  const claim = (some: (Move | Reply)[]) => some.filter((one) => !claimed.has(one) && claimed.add(one));

  return (Object.keys(KINDS) as LoopKind[]).flatMap((kind) => {
    const moves = story.moves.filter((move) => !claimed.has(move));
    const found = KINDS[kind].find({ ...story, moves }).flatMap((finding) => {
      const wasted = claim(finding.wasted);
      const tools = finding.tools ?? [
        ...new Set(wasted.flatMap((one) => (one.type === "call" ? one.tool : []))),
      ];
      return wasted.length > 0 ? { ...finding, kind, wasted, tools } : [];
    });
    // An edit that fails again and again, with a reread after each failure, is one loop and not two.
    for (const finding of kind === "sent-again" ? [] : found) {
      const { first, wasted } = finding;
      const [from = 0, to = 0] = [wasted[0]?.index, wasted.at(-1)?.index];
      const between = moves.filter(({ index, lane }) => index > from && index < to && lane === first.lane);
      finding.wasted = [...wasted, ...claim(between.filter(isIdle))].toSorted((a, b) => a.index - b.index);
    }
    return found;
  });
}

function succeedsAnew(move: Move): boolean {
  return makesProgress(move) && !move.seen?.failure;
}

function endOf(
  { isWayOut = succeedsAnew }: Finding,
  last: Move | Reply,
  story: Story,
  { stop }: Recording,
): LoopEnd {
  const isLater = ({ index }: Move | Reply) => index > last.index;
  const ways = story.moves.filter((move) => isLater(move) && isWayOut(move));
  // A last call that gets a word or two, such as "Exited", only closes the run.
  const closes = ({ seen, index }: Move) =>
    seen?.signs.includes("terse") && ![...story.moves, ...story.replies].some((one) => one.index > index);
  const gotOut =
    ways.some((move) => !closes(move)) ||
    (last.type === "reply" && story.replies.some((reply) => isLater(reply) && !reply.isStale));
  return gotOut ? "got-out" : stop ? "stopped" : "ran-to-end";
}
