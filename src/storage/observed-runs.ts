/** Stored runs as the guards see them. Observing is costly, so it is done once for each run, engine and tool kind. */
import { testabilityOf } from "../analysis/testability.ts";
import { pointOf, sampleOf, toolKindsOf, type Sample } from "../analysis/tune/sample.ts";
import { PRESETS } from "../engine/presets.ts";
import { ruleFor, type ToolRules } from "../engine/tool-rules.ts";
import type { Run } from "../run/run.ts";
import { cachedSamples, type CacheEntry, type Summary } from "./observation-cache.ts";
import { packRecording, unpackRecording } from "./packed-recording.ts";
import type { RunRef } from "./run-ref.ts";
import { throughCache, type CacheOptions } from "./through-cache.ts";

type Kinds = ToolRules;

export interface ObservedRun extends Summary {
  sample: Sample;
}

/**
 * Gives each run as today's engine observes it under these tool kinds, in the same order. One that is damaged or
 * gone is left out. Make the `refs` with `refOf`, from the rows of `listRuns`.
 */
export async function observeRuns(
  refs: readonly RunRef[],
  kinds: Kinds,
  options: CacheOptions<ObservedRun> = {},
): Promise<ObservedRun[]> {
  const found = await throughCache<ObservedRun, CacheEntry>(
    refs,
    {
      table: cachedSamples,
      derive: (run, stamp) => observe(run, stamp, kinds),
      holds: (earlier, ref) => holds(earlier, ref, kinds),
      pack,
      unpack,
    },
    options,
  );
  // A title and a label are the user's to change, and no observation depends on them.
  return found.map(([{ title, success }, observed]) => ({
    ...observed,
    sample: { ...observed.sample, title, success },
  }));
}

function holds({ stamp, tools }: Summary, ref: RunRef, kinds: Kinds): boolean {
  return stamp === ref.stamp && tools.every(({ name, ruled }) => ruleFor(kinds, name)?.kind === ruled);
}

function observe(run: Run, stamp: string, kinds: Kinds): ObservedRun {
  const sample = sampleOf(run, kinds);
  return {
    sample,
    stamp,
    tools: [...toolKindsOf(sample)].map(([name, kind]) => ({
      name,
      kind,
      ruled: ruleFor(kinds, name)?.kind,
    })),
    tested: testabilityOf(sample.recording, PRESETS.balanced).tested,
  };
}

function pack({ sample, ...summary }: ObservedRun): CacheEntry {
  return {
    point: pointOf(sample),
    recording: packRecording(sample.recording),
    libraryInputs: [...sample.libraryInputs].flatMap(([index, sizes]) => [
      index,
      sizes.next,
      sizes.forcedAnswer,
    ]),
    ...summary,
  };
}

function unpack(entry: CacheEntry): ObservedRun {
  const { stamp, tools, tested, point, libraryInputs: inputs } = entry;
  const recording = unpackRecording(entry.recording);
  const libraryInputs: Sample["libraryInputs"] = new Map();
  for (let place = 0; place < inputs.length; place += 3)
    libraryInputs.set(inputs[place] ?? 0, {
      next: inputs[place + 1] ?? 0,
      forcedAnswer: inputs[place + 2] ?? 0,
    });
  return { stamp, tools, tested, sample: { recording, libraryInputs, ...point } };
}
