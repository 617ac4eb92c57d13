/** A score in words, the same on the screen, in the terminal and in the report. */
import { formatCount, formatUsd, plural } from "../../run/words.ts";
import type { Point } from "./sample.ts";
import type { Cut, CutFigures, Score } from "./score.ts";

export interface ScoreFigure {
  title: string;
  value: string;
  note: string;
}

export function figuresOf(score: Score): ScoreFigure[] {
  const { runs, stopped, successes, successesCut, successesRefused, failures, failuresStopped } = score;
  const { usdPerSuccess, usdPerSuccessBefore } = score;
  const refused = successesRefused ? `, ${formatCount(successesRefused)} by a refused call` : "";
  return [
    // Where every run has a label, the next two figures say it all.
    successes + failures < runs && share("Runs stopped", stopped, runs),
    successesCut !== null && share("Good runs cut", successesCut, successes, refused),
    failuresStopped !== null && share("Failed runs stopped", failuresStopped, failures),
    savedFigure(score),
    usdPerSuccessBefore !== null && {
      title: "Cost per success",
      value: usdPerSuccess === null ? "none left" : formatUsd(usdPerSuccess),
      note: `against ${formatUsd(usdPerSuccessBefore)} as recorded`,
    },
  ].filter((figure) => figure !== false);
}

export function figureLine({ title, value, note }: ScoreFigure): string {
  return `${title}: ${value} ${note}`;
}

export interface CutRun<Run = Point, How = Cut> {
  point: Run;
  cut: How;
}

/** The runs that a policy stops or cuts: good runs, then those that might be, then failed ones. */
export function listCutRuns<Run extends Point, How extends CutFigures>(
  points: readonly Run[],
  cuts: readonly (How | null)[],
) {
  const ranked = points.map((point, place) => {
    const cut = cuts[place];
    return (
      cut && { point, cut, rank: point.success === null ? 1 : point.success ? 0 : 2, saved: cut.savedSteps }
    );
  });
  const runs: CutRun<Run, How>[] = ranked
    .filter((one) => !!one)
    .toSorted((a, b) => a.rank - b.rank || b.saved - a.saved);
  const areAllStopped = runs.every(({ cut }) => cut.by === "stop");
  return { heading: `Runs that this policy stops${areAllStopped ? "" : " or cuts"}`, runs };
}

function share(title: string, part: number, whole: number, more = ""): ScoreFigure {
  return {
    title,
    value: formatCount(part),
    note: `of ${formatCount(whole)} (${((100 * part) / whole).toFixed(1)}%)${more}`,
  };
}

/** Money is the measure only if it covers every step. Else stopping a large unpriced run would seem to save nothing. */
export function isAllPriced({ steps, pricedSteps, costUsd }: Score): boolean {
  return costUsd !== null && pricedSteps === steps;
}

function savedFigure(score: Score): ScoreFigure {
  const { steps, savedSteps, costUsd, savedUsd, pricedRuns } = score;
  if (isAllPriced(score))
    return { title: "Saved", value: formatUsd(savedUsd), note: `of ${formatUsd(costUsd)}, an estimate` };
  const money = savedUsd
    ? `about ${formatUsd(savedUsd)} in the ${plural(pricedRuns, "priced run")}`
    : "the cost is unknown";
  return { title: "Saved", value: plural(savedSteps, "step"), note: `of ${formatCount(steps)}; ${money}` };
}
