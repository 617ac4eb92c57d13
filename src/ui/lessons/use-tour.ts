import { useEffect, useState } from "react";
import type { Lesson } from "../../course/lesson.ts";
import { usePresenting } from "./presenting.ts";
import type { LessonState, Round } from "./use-lesson.ts";
import { usePlayback } from "./use-playback.ts";

/** Which of a lesson's runs is on the stage, how far it has played, and when the answer is given. */
export function useTour(lesson: Lesson, { prediction, rounds, hasWatched, change, run }: LessonState) {
  const { isPresenting } = usePresenting();
  const { watch, last: round } = rounds;
  const trials = round?.trials ?? lesson.trials;
  const names = Object.keys(trials);

  const [chosen, setChosen] = useState<{ round: Round | undefined; name: string }>();
  const hasChosen = chosen !== undefined && chosen.round === round;
  const trialName = hasChosen ? chosen.name : (names[0] ?? "");
  const choose = (name: string) => setChosen({ round, name });

  // Until the answer is given, every run starts at its first step. After that a change shows its result at once.
  const playback = usePlayback(round?.results[trialName]?.run, !hasWatched);
  const giveAnswer = () => change({ hasWatched: true });
  // A presenter gives the answer when the room is ready for it.
  useEffect(() => {
    if (watch && playback.isAtEnd && !hasWatched && !isPresenting) giveAnswer();
  });

  /** One key takes a presenter from the prediction through each step of each run to the answer. */
  function goOn() {
    const nextName = names[names.indexOf(trialName) + 1];
    if (!watch) return prediction !== undefined && run("watch");
    if (!playback.isAtEnd) return playback.goTo(playback.step + 1);
    return nextName === undefined ? giveAnswer() : choose(nextName);
  }

  return { trials, round, trialName, choose, playback, goOn, giveAnswer };
}

export type Tour = ReturnType<typeof useTour>;
