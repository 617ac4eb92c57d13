import { ruleFor, type ToolRules } from "../../engine/tool-rules.ts";
import type { Run } from "../../run/run.ts";
import { sampleOf, toolKindsOf, type Sample } from "./sample.ts";

/** Gives the samples as the guards would see them under a policy's tool kinds, in the same order. */
export type Reobserve = (samples: readonly Sample[], kinds: ToolRules) => Promise<Sample[]>;

/** A sample has no text, so `runOf` must fetch its run again. It is asked only where a kind that the run uses differs. */
export function reobserverOf(runOf: (sample: Sample) => Run | Promise<Run>): Reobserve {
  const known = new WeakMap<Sample, Map<string, Sample>>();

  async function reobserve(sample: Sample, kinds: ToolRules): Promise<Sample> {
    const changed = [...toolKindsOf(sample)].flatMap(([tool, seenAs]) => {
      const kind = ruleFor(kinds, tool)?.kind ?? seenAs;
      return kind === seenAs ? [] : [tool, kind];
    });
    if (changed.length === 0) return sample;
    const key = JSON.stringify(changed);
    const versions = known.get(sample) ?? new Map<string, Sample>();
    const version = versions.get(key) ?? sampleOf(await runOf(sample), kinds, sample.success);
    known.set(sample, versions.set(key, version));
    return version;
  }

  return async (samples, kinds) => {
    if (Object.keys(kinds.tools).length === 0) return [...samples];
    const again: Sample[] = [];
    // One at a time, so that only one run's text is in memory.
    for (const sample of samples) again.push(await reobserve(sample, kinds));
    return again;
  };
}
