/**
 * Finds a run's loops by letting the loop guards follow it at their default settings, without stopping it. A loop is
 * made of the very stretches that the guards count.
 */
import { findGuard, GUARDS } from "../../engine/guards.ts";
import { Judge } from "../../engine/judge.ts";
import { isProgress, type Observation } from "../../engine/observation.ts";
import type { Pattern } from "../../engine/patterns/pattern.ts";
import type { Attempt, Stretch, StretchLog } from "../../engine/patterns/stretch.ts";
import { DEFAULTS, isGuardKey, type Policy } from "../../engine/policy.ts";
import { PRESETS } from "../../engine/presets.ts";
import { groupBy, type Some } from "../../run/lists.ts";
import type { GuardVerdict } from "../../run/values.ts";
import { isIdle, type CallEntry, type ModelEntry } from "../entries.ts";

export type LoopEntry = CallEntry | ModelEntry;

/** A loop as the guards found it, before it is explained. */
export interface Finding {
  pattern: Pattern;
  sentence: string;
  /** The calls or replies that fit the pattern, with the fair ones that the others repeat. */
  fitting: Some<LoopEntry>;
  /** Where it starts, which is usually a fair first try, and where it ends. */
  first: LoopEntry;
  last: LoopEntry;
  /** The first that is not fair. */
  opening: LoopEntry;
  /** For a reply, this is the number of the last call before it. */
  firstCall: number;
  lastCall: number;
  /** No call or reply is wasted in two loops. */
  wasted: LoopEntry[];
}

/** The tools that a loop goes round, without those that only pause. */
export function toolsOf({ fitting }: Finding): string[] {
  const calls = fitting.filter((entry) => entry.type === "call" && entry.seen?.effect !== "pause");
  return [...new Set(calls.flatMap(({ request }) => ("tool" in request ? request.tool : [])))];
}

const LOOP_GUARDS_ONLY: Policy = {
  ...PRESETS.unguarded,
  ...Object.fromEntries(
    GUARDS.flatMap(({ key, patterns }) => (patterns && isGuardKey(key) ? [[key, DEFAULTS[key]]] : [])),
  ),
};

/** A loop starts at its fair first try, unless that was more than this many calls before the first repeat. */
const LONGEST_LEAD = 20;
/** To name a loop, a stretch must hold this share of it, and be a loop itself or have this many calls. */
const NAMING = { share: 1 / 3, items: 3 };

/** Stretches of one agent that overlap, and their calls or replies, without the fair ones. */
interface Overlap {
  members: Set<LoopEntry>;
  opening: LoopEntry;
  last: LoopEntry;
  /** Those that reached their limit come first, in that order. */
  stretches: { stretch: Stretch; held: number }[];
}

export class LoopFinder {
  readonly #log: StretchLog = { opened: [], stopped: new Set() };
  readonly #judge = new Judge(LOOP_GUARDS_ONLY, this.#log);
  readonly #calls = new Map<number, CallEntry>();
  readonly #replies = new Map<number, ModelEntry>();

  add(seen: Observation, entry: LoopEntry | undefined): void {
    if (seen.type === "call" && entry?.type === "call") this.#calls.set(seen.call, entry);
    if (seen.type === "charge" && seen.reply && entry?.type === "model")
      this.#replies.set(seen.reply.number, entry);
    this.#judge.recall(seen);
  }

  /** What a guard has stopped is a loop, also where its limit was stricter than the default. */
  noteStop({ guard, evidence: { calls } }: GuardVerdict): void {
    const holdsAll = (own: Set<number>) => calls.every((call) => own.has(call));
    const stretch = this.#log.opened.findLast((one) => one.guard === guard && holdsAll(new Set(one.calls)));
    if (stretch) this.#log.stopped.add(stretch);
  }

  /** `calls` are all the calls of the run. */
  findings(calls: readonly CallEntry[], isOver: boolean): Finding[] {
    const { opened, stopped } = this.#log;
    const isLoop = (one: Stretch) => one.isLoop || (isOver && one.isLoopIfLast) || stopped.has(one);
    const overlaps = this.#overlapsOf(opened.filter(isLoop));
    if (overlaps.length === 0) return [];

    const owners = new Map(overlaps.flatMap((overlap) => [...overlap.members].map((one) => [one, overlap])));
    for (const stretch of new Set([...stopped, ...opened])) {
      if (!isLoop(stretch) && stretch.items.length < NAMING.items) continue;
      const held = this.#entriesOf(stretch.items.slice(stretch.fair)).flatMap((one) => owners.get(one) ?? []);
      for (const [overlap, { length }] of groupBy(held, (one) => one))
        overlap.stretches.push({ stretch, held: length });
    }
    const claimed = new Set(owners.keys());
    return overlaps.map((overlap) => this.#findingOf(overlap, calls, claimed));
  }

  #entriesOf(attempts: readonly Attempt[]): LoopEntry[] {
    return attempts.flatMap(
      ({ call, reply }) => (call === undefined ? this.#replies.get(reply) : this.#calls.get(call)) ?? [],
    );
  }

  #overlapsOf(loops: readonly Stretch[]): Overlap[] {
    const parts = loops
      .map(({ items, fair }) => this.#entriesOf(items.slice(fair)))
      .filter((entries): entries is Some<LoopEntry> => entries.length > 0)
      .toSorted(([a], [b]) => a.index - b.index);
    const overlaps: Overlap[] = [];
    const latest = new Map<string, Overlap>();
    const taken = new Set<LoopEntry>();
    for (const entries of parts) {
      const [opening] = entries;
      const track = `${opening.type} ${opening.request.lane}`;
      let overlap = latest.get(track);
      if (!overlap || overlap.last.index < opening.index) {
        if (entries.every((entry) => taken.has(entry))) continue;
        overlaps.push((overlap = { members: new Set(), opening, last: opening, stretches: [] }));
        latest.set(track, overlap);
      }
      for (const entry of entries.filter((one) => !taken.has(one))) {
        taken.add(entry);
        overlap.members.add(entry);
        if (entry.index > overlap.last.index) overlap.last = entry;
      }
    }
    return overlaps;
  }

  #findingOf(
    { members, opening, last, stretches }: Overlap,
    calls: readonly CallEntry[],
    claimed: Set<LoopEntry>,
  ): Finding {
    const { stretch, pattern, sentence } = this.#namerOf(stretches, members.size);
    const fitting = this.#entriesOf(stretch.items) as Some<LoopEntry>;
    const sources = [fitting[0], this.#sourceOf(opening) ?? opening];
    const first = sources.reduce(
      (earliest, one) =>
        one.index < earliest.index && callOf(opening) - callOf(one) <= LONGEST_LEAD ? one : earliest,
      opening,
    );

    const between = calls.slice(callOf(first), callOf(last)).filter((entry) => {
      if (claimed.has(entry) || entry.request.lane !== opening.request.lane) return false;
      return (
        (entry.index > opening.index && isIdle(entry)) || (entry.seen && pattern.alsoWastes?.(entry.seen))
      );
    });
    for (const entry of between) claimed.add(entry);
    return {
      pattern,
      sentence,
      fitting,
      first,
      opening,
      last,
      firstCall: callOf(first),
      lastCall: callOf(last),
      wasted: [...members, ...between]
        .filter((one) => !foundSomething(one))
        .toSorted((a, b) => a.index - b.index),
    };
  }

  /** The stretch that its own guard would stop first names the loop, or else the most specific one that holds enough. */
  #namerOf(stretches: Overlap["stretches"], size: number) {
    const candidates = stretches.map(({ stretch, held }, place) => {
      const { pattern, sentence } = stretch.describe();
      const isOwn = !pattern.isCatchAll && findGuard(stretch.guard)?.patterns?.includes(pattern);
      const stopsFirst = place === 0 && isOwn && this.#log.stopped.has(stretch);
      const rank = stopsFirst
        ? Number.MAX_SAFE_INTEGER
        : held >= NAMING.share * size
          ? pattern.specificity
          : 0;
      return { stretch, held, pattern, sentence, rank };
    });
    return candidates.reduce((best, one) =>
      (one.rank - best.rank || one.held - best.held) > 0 ? one : best,
    );
  }

  /** The earlier call that this one repeats, rewords or shares a result with. */
  #sourceOf(entry: LoopEntry): CallEntry | undefined {
    if (entry.type !== "call") return undefined;
    return this.#calls.get(entry.asked?.repeat?.last ?? entry.echo?.of ?? entry.seen?.answeredAt ?? 0);
  }
}

export function callOf(entry: LoopEntry): number {
  return entry.view.lastCall;
}

/** The guards would have refused this read, and in the recording it ran and was worth it. */
function foundSomething(entry: LoopEntry): boolean {
  const seen = entry.type === "call" ? entry.seen : undefined;
  return seen?.kind === "read" && seen.failure === null && isProgress(seen);
}
