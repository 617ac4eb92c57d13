import { create } from "zustand";
import { persist } from "zustand/middleware";
import { scoreOf } from "../../course/challenge.ts";
import { LESSONS } from "../../course/course.ts";
import { formatUsd, plural } from "../../run/words.ts";
import { followOtherTabs } from "../kit/follow-other-tabs.ts";

export interface LessonProgress {
  firstPrediction: { text: string; wasRight: boolean };
  /** Runs with the learner's own settings, up to the first that passed. */
  attempts: number;
  isPassed: boolean;
  /** They looked at the answer before they had passed. */
  sawAnswer: boolean;
}

interface Progress {
  /** For the results that are handed in. */
  name?: string;
  /** The learner's own guard as it was last scored. */
  guard?: { code: string; result: string };
  lessons: Record<string, LessonProgress>;
  /** The best result in the challenge, with the link to its policy. */
  challenge: (ReturnType<typeof scoreOf> & { link: string }) | null;
}

const NO_PROGRESS: Progress = { lessons: {}, challenge: null, guard: undefined };

export const useProgress = create(persist(() => NO_PROGRESS, { name: "loopscope-lessons", version: 1 }));
followOtherTabs(useProgress.persist);

export function resetProgress(): void {
  useProgress.setState(NO_PROGRESS);
}

export function notePrediction(id: string, firstPrediction: LessonProgress["firstPrediction"]): void {
  useProgress.setState(({ lessons }) => ({
    lessons: { [id]: { firstPrediction, attempts: 0, isPassed: false, sawAnswer: false }, ...lessons },
  }));
}

/** Once a lesson is passed, playing on with it changes nothing that is handed in. */
export function noteProgress(id: string, change: (now: LessonProgress) => Partial<LessonProgress>): void {
  const { lessons } = useProgress.getState();
  const now = lessons[id];
  if (now && !now.isPassed)
    useProgress.setState({ lessons: { ...lessons, [id]: { ...now, ...change(now) } } });
}

export function noteChallenge(result: NonNullable<Progress["challenge"]>): void {
  const best = useProgress.getState().challenge;
  const isBetter =
    !best || result.right > best.right || (result.right === best.right && result.costUsd < best.costUsd);
  if (isBetter) useProgress.setState({ challenge: result });
}

/** A stored link names the origin that it was made on, and the app needs only its route. */
export function pathIn(link: string): string {
  return new URL(link).hash.slice(1);
}

/** A few lines to hand in. */
export function resultsText({ name, guard, lessons, challenge }: Progress): string {
  const lines = LESSONS.flatMap(({ id, title }, place) => {
    const progress = lessons[id];
    if (!progress) return [];
    const { firstPrediction, attempts, isPassed, sawAnswer } = progress;
    const outcome = `${isPassed ? "Passed" : "Not passed"} after ${plural(attempts, "attempt")}${sawAnswer ? ", with the answer shown" : ""}.`;
    return `${place + 1}. ${title}: predicted "${firstPrediction.text}" (${firstPrediction.wasRight ? "right" : "wrong"}). ${outcome}`;
  });
  const passed = LESSONS.filter(({ id }) => lessons[id]?.isPassed).length;
  return [
    ...(name?.trim() ? [`Name: ${name.trim()}`] : []),
    `Loopscope: ${passed} of ${LESSONS.length} lessons passed.`,
    ...lines,
    ...(challenge
      ? [
          `Challenge: ${plural(challenge.right, "scenario")} right, for ${formatUsd(challenge.costUsd)} simulated. ${challenge.link}`,
        ]
      : []),
    ...(guard ? [`My own guard ${guard.result} simulated:`, guard.code] : []),
  ].join("\n");
}
