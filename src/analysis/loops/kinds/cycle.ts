import { isWaiting } from "../../../engine/observation.ts";
import { watchRevisits } from "../../../engine/patterns/cycle.ts";
import { DEFAULTS } from "../../../engine/presets.ts";
import { causeRemedy, promptRemedy } from "../advice.ts";
import { diagnose } from "../diagnose.ts";
import type { Finding, Kind } from "../kind.ts";
import {
  gistOf,
  isOpenEnded,
  quoteCall,
  quoteCalls,
  quoteResult,
  quoteSome,
  quoteTrouble,
} from "../quote.ts";
import { commonest, groupBy, tracksOf, type Move } from "../story.ts";
import { idleStretchesOf, isMostOf, type Stretch } from "../stretches.ts";

const HANDOFF = /transfer|hand_?off|delegate|escalate/i;

export const cycle: Kind = {
  label: "Cycle",
  lesson: "duplicates",
  headline: (tools) => `The agent goes round the same calls to ${tools}`,
  limits: [{ title: "Stop when the same calls go round again.", change: { cycle: { laps: 2 } } }],
  find(story) {
    const laps = idleStretchesOf(story).flatMap(lapsIn);
    const isTaken = new Set(laps.flat());
    const wanderings = tracksOf(story)
      .flatMap(wanderingsIn)
      .filter((revisits) => hasThirdVisit(revisits) && !revisits.some((move) => isTaken.has(move)));
    return [...laps, ...wanderings].flatMap((wasted) => {
      const lap = lapOf(wasted);
      const [first, second] = lap;
      return first && second ? findingOf(first, lap, wasted) : [];
    });
  },
};

/** The stretch's repeats, where they are enough for a cycle. */
function lapsIn(stretch: Stretch): Move[][] {
  const repeats = stretch.idle.filter(({ lastVisit }) => lastVisit);
  // Looking at a few things once more is only double-checking, so a short cycle needs a third visit. So does any
  // cycle in a browser, where reaching page 12 means going through pages 1 to 11 again.
  const isBrowsing = repeats.some(({ seen }) => seen?.signs.includes("page"));
  const least = hasThirdVisit(repeats) ? 4 : isBrowsing ? Infinity : 6;
  return isMostOf(repeats, stretch) && stretch.reaches(repeats.length, least) ? [repeats] : [];
}

/** Going round in no fixed order, with a new page now and then, is left to the guard's own rule. */
function wanderingsIn(track: Move[]): Move[][] {
  const watch = watchRevisits(DEFAULTS.cycle.laps);
  const spells: Set<number>[] = [];
  for (const { seen } of track) {
    const verdict = seen && !isWaiting(seen) ? watch(seen) : undefined;
    if (verdict?.action !== "stop") continue;
    const { calls } = verdict.evidence;
    const spell = spells.at(-1);
    if (spell && calls.some((call) => spell.has(call))) for (const call of calls) spell.add(call);
    else spells.push(new Set(calls));
  }
  return spells.map((spell) => track.filter(({ call, lastVisit }) => lastVisit && spell.has(call)));
}

function hasThirdVisit(repeats: Move[]): boolean {
  return commonest(repeats, ({ ground }) => ground).length > 1;
}

/** One call for each step of the cycle, from the lap before the wasted ones. */
function lapOf(wasted: Move[]): Move[] {
  const visits = [...groupBy(wasted, ({ ground }) => ground).values()];
  return (
    visits
      .flatMap(([again]) => again?.lastVisit ?? [])
      // The engine often counts the first return to the start as legitimate, so look one lap further back for the
      // real start.
      .map((move) => (move.lastVisit?.call === move.call - visits.length ? move.lastVisit : move))
      .toSorted((a, b) => a.call - b.call)
  );
}

function findingOf(first: Move, lap: Move[], wasted: Move[]): Finding {
  const calls = new Set(lap.map((move) => quoteCall(move)));
  // One "Next" button may lead round many pages.
  const route = lap.every(({ original }) => original === first.original)
    ? quoteSome(
        lap.map((move) => quoteResult(move, 90)),
        " → ",
      )
    : quoteCalls(lap, " → ");
  // An error that each lap meets is why the agent goes round, except on a page: a click that times out often works.
  const failing = new Set(
    lap
      .filter((move) => !move.seen?.signs.includes("page") && quoteTrouble(move))
      .map(({ ground }) => ground),
  );
  const failures = commonest(
    wasted.filter(({ ground }) => failing.has(ground)),
    ({ ground }) => ground,
  );
  const failed = failures.length >= Math.max(2, wasted.length / 4) ? failures[0]?.lastVisit : undefined;
  const trouble = failed && quoteTrouble(failed);
  const byCalls = lap.some(isOpenEnded)
    ? [...new Set([...calls].map((call) => gistOf(call)))].toSorted().join()
    : "";
  const isHandoff = lap.every(({ tool }) => HANDOFF.test(tool));
  return {
    first,
    wasted,
    cause: trouble ?? route,
    gist: trouble ? gistOf(trouble, failed.args) : byCalls,
    sentence: `${wasted.length} calls went round the same ${lap.length} steps, with the same results${trouble ? `: ${route}` : "."}`,
    remedies: isHandoff
      ? [
          causeRemedy(
            "Give this kind of task one owner.",
            "Each agent takes the task for another's. Say in their instructions which of them handles it.",
          ),
          promptRemedy(first, {
            title: "Forbid handing a task back.",
            seen: "The task came back to an agent that had passed it on.",
            line: "Never hand a task back to the agent that handed it to you. Do it, or tell the user that it cannot be done.",
          }),
        ]
      : [
          diagnose(trouble),
          promptRemedy(first, {
            title: "Tell it to keep track of where it has been.",
            seen: "It went back to results that it already had.",
            line: "Note what each call showed. If a step leads back to something that you have seen, take another way, or stop and say what is missing.",
          }),
        ],
  };
}
