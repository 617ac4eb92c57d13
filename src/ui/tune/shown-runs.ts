/** The runs on Tune's screen, as its worker holds them. */
import type { Pause } from "../../analysis/tune/pausing.ts";
import { cutsUnder } from "../../analysis/tune/running-totals.ts";
import type { Point, Sample } from "../../analysis/tune/sample.ts";
import { cutOf, scoreOf, type Cut } from "../../analysis/tune/score.ts";
import type { Policy } from "../../engine/policy.ts";
import { kindsOf, type ToolRules } from "../../engine/tool-rules.ts";
import type { KeptTotals } from "../../storage/cache.ts";
import { observeRuns, type ObservedRun } from "../../storage/derived-runs.ts";
import type { RunRef } from "../../storage/runs.ts";
import { answers, totalRuns, updateTotals } from "../../storage/totalled-runs.ts";

/** A cache of observed runs. It keeps those that a filter hides, so clearing the filter is quick. */
const known = new Map<string, ObservedRun>();

export class ShownRuns {
  readonly points: Point[];
  /** Under the last policy that was judged. */
  totals: KeptTotals;
  readonly #refs: Map<string, RunRef>;
  readonly #kinds: ToolRules;
  /** The figures for a budget do not need these, so they are read when something else does. */
  #observed: ObservedRun[] | undefined;

  private constructor(refs: RunRef[], policy: Policy, totals: KeptTotals) {
    this.points = totals.runs.map(({ point }) => point);
    this.totals = totals;
    this.#refs = new Map(refs.map((ref) => [ref.id, ref]));
    this.#kinds = kindsOf(policy);
  }

  /** Takes what still holds from the `earlier` totals. A damaged run is left out. */
  static async load(
    refs: RunRef[],
    policy: Policy,
    earlier: KeptTotals | undefined,
    { pause, onProgress }: { pause: Pause; onProgress: (share: number) => void },
  ): Promise<ShownRuns> {
    const kinds = kindsOf(policy);
    const observe = (some: RunRef[]) =>
      observeRuns(some, kinds, { known, onProgress: (share) => (onProgress(share), pause()) });
    return new ShownRuns(refs, policy, await updateTotals(earlier, { refs, kinds, policy }, observe, pause));
  }

  async judge(policy: Policy, pause: Pause) {
    const totals = answers(this.totals, this.#kinds, policy)
      ? this.totals
      : await totalRuns(await this.#observe(pause), this.#kinds, policy, pause);
    // The runs differ only where one was deleted before it could be read.
    const isSame = totals.runs.length === this.points.length;
    const points = isSame ? this.points : totals.runs.map(({ point }) => point);
    const cuts = cutsUnder(totals.runs, policy);
    return { totals, points, cuts, score: scoreOf(points, cuts) };
  }

  /** For each of `this.points`, 1 where it is cut. */
  areCut(points: Point[], cuts: readonly unknown[]): Uint8Array {
    if (points === this.points) return new Uint8Array(cuts.map((cut) => (cut ? 1 : 0)));
    const ids = new Set(points.filter((_, place) => cuts[place]).map(({ id }) => id));
    return new Uint8Array(this.points.map(({ id }) => (ids.has(id) ? 1 : 0)));
  }

  /** The cuts of these runs with their reasons, by id. */
  async explain(points: Point[], policy: Policy): Promise<Map<string, Cut | null>> {
    const refs = points.flatMap(({ id }) => this.#refs.get(id) ?? []);
    const observed = await observeRuns(refs, this.#kinds, { known });
    return new Map(observed.map(({ sample }) => [sample.id, cutOf(sample, policy)]));
  }

  async samples(pause: Pause): Promise<Sample[]> {
    return (await this.#observe(pause)).map(({ sample }) => sample);
  }

  async #observe(pause: Pause): Promise<ObservedRun[]> {
    this.#observed ??= await observeRuns([...this.#refs.values()], this.#kinds, { known, onProgress: pause });
    return this.#observed;
  }
}
