import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { create } from "zustand";
import type { Lesson, Results, Trial } from "../../lessons/lesson.ts";
import { runTrials, settingsOf, type Settings } from "../../lessons/run-trial.ts";
import { breathing } from "../kit/breathing.ts";
import { notePrediction, noteProgress } from "./progress.ts";

/** Some trials, run together under one set of settings. */
export interface Round {
  stage: "watch" | "fix" | "aftermath";
  trials: Record<string, Trial>;
  settings: Settings;
  results: Results;
}

export type Rounds = Partial<Record<Round["stage"] | "last", Round>>;

export function isPassedBy({ goals }: Lesson, round: Round | undefined): round is Round {
  return round !== undefined && goals.every((goal) => goal.holds(round.results));
}

/** Where a learner stands in a lesson. */
interface Place {
  prediction?: number;
  settings: Settings;
  rounds: Rounds;
  /** The first run has played to its end. */
  hasWatched: boolean;
}

/** By lesson. It lasts until the page is reloaded, so a look at another screen loses nothing. */
const usePlaces = create<Record<string, Place>>(() => ({}));

export function forgetPlaces(): void {
  usePlaces.setState({}, true);
}

/** Only running moves a learner on. */
export function useLesson(lesson: Lesson) {
  const [start] = useState<Place>(() => ({
    settings: settingsOf(lesson.start),
    rounds: {},
    hasWatched: false,
  }));
  const place = usePlaces((places) => places[lesson.id]) ?? start;
  const { prediction, settings, rounds } = place;
  const change = (to: Partial<Place>) =>
    usePlaces.setState((places) => ({ [lesson.id]: { ...start, ...places[lesson.id], ...to } }));

  const { mutate, isPending, error } = useMutation({
    async mutationFn(stage: Round["stage"]): Promise<Round> {
      const isAftermath = stage === "aftermath";
      const trials = isAftermath ? lesson.aftermath.trials : lesson.trials;
      const used = (isAftermath && rounds.fix?.settings) || settings;
      // A worker would have to be fetched, and an opened course must need no network.
      return {
        stage,
        trials,
        settings: used,
        results: await runTrials(trials, used, { beforeStep: breathing() }),
      };
    },
    onSuccess(round) {
      change({ rounds: { ...rounds, aftermath: undefined, [round.stage]: round, last: round } });
      const predicted = lesson.predictions[prediction ?? -1];
      if (round.stage === "watch" && predicted)
        notePrediction(lesson.id, { text: predicted.text, wasRight: predicted.holds(round.results) });
      if (round.stage === "fix")
        noteProgress(lesson.id, ({ attempts }) => ({
          attempts: attempts + 1,
          isPassed: isPassedBy(lesson, round),
        }));
    },
  });

  const run = (stage: Round["stage"]) => !isPending && mutate(stage);
  return { ...place, change, run, isRunning: isPending, error };
}

export type LessonState = ReturnType<typeof useLesson>;
