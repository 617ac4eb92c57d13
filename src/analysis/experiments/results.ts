/** An experiment's figures and its verdict in words, the same on screen and in the terminal. */
import { addKnown } from "../../run/totals.ts";
import { formatUsd } from "../../run/words.ts";
import { compareShares, type Share } from "./intervals.ts";
import type { RunTrial } from "./trial.ts";

export interface VariantResult {
  name: string;
  trials: RunTrial[];
  failed: number;
  /** Among the runs that did not fail. `passed` is `null` where there is no check and no label. */
  looped: Share;
  passed: Share | null;
  /** Among the runs that looped. */
  gotOut: Share;
  meanCostUsd: number | null;
  /** `null` for the baseline. */
  against: Record<Measure, ReturnType<typeof compareShares>> | null;
}

/** The measures, the weightiest first, each with its words and the direction that is better. */
const MEASURES = {
  looped: { does: "loops", did: "looped", better: "less" },
  passed: { does: "passes", did: "passed", better: "more" },
  gotOut: { does: "gets out", did: "got out of their loop", better: "more" },
} as const;
type Measure = keyof typeof MEASURES;

/** The first name is the baseline's. */
export function resultsOf(names: readonly string[], all: readonly RunTrial[]): VariantResult[] {
  const results = names.map((name) => {
    const trials = all.filter(({ variant }) => variant === name);
    const valid = trials.filter(({ hasFailed }) => !hasFailed);
    const looped = valid.filter(({ loop }) => loop);
    const judged = valid.filter(({ success }) => success !== null);
    const totalUsd = valid.map(({ costUsd }) => costUsd).reduce(addKnown, 0);
    return {
      name,
      trials,
      failed: trials.length - valid.length,
      looped: { count: looped.length, of: valid.length },
      passed:
        judged.length > 0
          ? { count: judged.filter(({ success }) => success).length, of: judged.length }
          : null,
      gotOut: { count: looped.filter(({ gotOut }) => gotOut).length, of: looped.length },
      meanCostUsd: totalUsd === null || valid.length === 0 ? null : totalUsd / valid.length,
    };
  });
  const [baseline] = results;
  return results.map((result) => ({
    ...result,
    against:
      !baseline || result === baseline
        ? null
        : {
            looped: compareShares(result.looped, baseline.looped),
            passed:
              result.passed && baseline.passed ? compareShares(result.passed, baseline.passed) : "unclear",
            gotOut: compareShares(result.gotOut, baseline.gotOut),
          },
  }));
}

/** The measures on which a variant is clearly better than the baseline, and those on which it is clearly worse. */
export function differencesOf({ against }: VariantResult): Record<"better" | "worse", Measure[]> {
  const clear = (Object.keys(MEASURES) as Measure[]).filter((name) => against && against[name] !== "unclear");
  const better = clear.filter((name) => against?.[name] === MEASURES[name].better);
  return { better, worse: clear.filter((name) => !better.includes(name)) };
}

const NO_DIFFERENCE = "no clear difference";

/** Such as "loops less, but passes less". */
export function verdictOf(result: VariantResult): string {
  const { better, worse } = differencesOf(result);
  const inWords = (names: Measure[]) =>
    names.map((name) => `${MEASURES[name].does} ${result.against?.[name]}`).join(" and ");
  return [inWords(better), inWords(worse)].filter(Boolean).join(", but ") || NO_DIFFERENCE;
}

export function shareInWords({ count, of }: Share): string {
  return `${count} of ${of}`;
}

/** Of the variants that are clearly better in some way and worse in none, the one that loops least. */
export function bestOf(results: readonly VariantResult[]): VariantResult | undefined {
  const rate = (share: Share | null) => (share ? share.count / share.of : 0);
  return results
    .filter((one) => differencesOf(one).better.length > 0 && differencesOf(one).worse.length === 0)
    .toSorted((a, b) => rate(a.looped) - rate(b.looped) || rate(b.passed) - rate(a.passed))[0];
}

export function conclusionOf(results: readonly VariantResult[]): { headline: string; sentences: string[] } {
  const [baseline, ...variants] = results;
  if (!baseline || baseline.looped.of === 0)
    return { headline: "There is nothing to compare yet.", sentences: [] };
  const best = bestOf(results);
  const clear = variants.filter((one) => one !== best && verdictOf(one) !== NO_DIFFERENCE);
  const trials = results.flatMap((result) => result.trials);
  const [failed, unknown] = [
    trials.filter(({ hasFailed }) => hasFailed),
    trials.filter(({ neededUnknown }) => neededUnknown),
  ];
  function figuresOf(variant: VariantResult): string {
    const { better, worse } = differencesOf(variant);
    const measure = worse[0] ?? better[0] ?? "looped";
    const [ours, theirs] = [variant, baseline].map((one) =>
      shareInWords(one?.[measure] ?? { count: 0, of: 0 }),
    );
    return `${ours} runs ${MEASURES[measure].did}, against ${theirs}`;
  }
  const looped = `${shareInWords(baseline.looped)} runs looped`;
  const headline = best
    ? `“${best.name}” helped: ${figuresOf(best)}.`
    : variants.length === 0
      ? `${looped}.`
      : `No variant is clearly better. With no change, ${looped}.`;
  const sentences = [
    ...clear.map((one) => {
      const isHarmless = differencesOf(one).worse.length === 0;
      return `“${one.name}” ${isHarmless ? "helped too" : verdictOf(one)}: ${figuresOf(one)}.`;
    }),
    ...variants.filter((one) => one !== best && !clear.includes(one)).map((one) => stopsIn(one, baseline)),
    variants.length > clear.length + Number(Boolean(best)) &&
      "Where no difference is clear, more runs may show one.",
    failed.length > 0 && `The provider failed in ${failed.length} of the runs, and those are not counted.`,
    unknown.length > 0 &&
      `In ${unknown.length} of the runs the agent made a call that the recording has no result for.`,
  ];
  return { headline, sentences: sentences.filter((sentence) => sentence !== false) };
}

/** A guard that stops a loop changes none of the measures, only what the loop costs. */
function stopsIn(
  { name, trials, looped, meanCostUsd }: VariantResult,
  baseline: VariantResult,
): string | false {
  const count = trials.filter(({ wasStopped }) => wasStopped).length;
  const isNew = count > 0 && !baseline.trials.some(({ wasStopped }) => wasStopped);
  const costs = `at ${formatUsd(meanCostUsd)} a run against ${formatUsd(baseline.meanCostUsd)}`;
  return (
    isNew &&
    `“${name}” stopped the loop in ${shareInWords({ count, of: looped.of })} runs${meanCostUsd === null ? "" : `, ${costs}`}.`
  );
}
