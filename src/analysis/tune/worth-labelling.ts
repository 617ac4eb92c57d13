import type { Sample } from "./sample.ts";
import type { CutFigures } from "./score.ts";

const MOST = 20;

/**
 * The unlabelled runs whose labels would move a recommendation most. It alternates between the longest runs that no
 * guard stops, which set the limits, and those that lose the most steps to a stop, which would be the worst to get
 * wrong.
 */
export function worthLabelling<Run extends Pick<Sample, "success" | "needs">>(
  runs: readonly Run[],
  cuts: readonly (CutFigures | null)[],
): Run[] {
  const open: { run: Run; cut: CutFigures | null | undefined }[] = [];
  for (const [place, run] of runs.entries()) if (run.success === null) open.push({ run, cut: cuts[place] });
  const longest = open
    .filter(({ cut }) => !cut)
    .toSorted((a, b) => (b.run.needs.steps ?? 0) - (a.run.needs.steps ?? 0));
  const mostCut = open
    .filter(({ cut }) => cut)
    .toSorted((a, b) => (b.cut?.savedSteps ?? 0) - (a.cut?.savedSteps ?? 0));
  return Array.from({ length: MOST }, (_, place) => [longest[place], mostCut[place]])
    .flat()
    .flatMap((one) => (one ? [one.run] : []))
    .slice(0, MOST);
}
