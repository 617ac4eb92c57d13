import { queryOptions, skipToken, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Lesson, Results, Setup, Trial } from "../../course/lesson.ts";
import { runTrials, settingsOf, setupOf, type Settings } from "../../course/run-trial.ts";
import { pauseForPage } from "../kit/pause.ts";
import { notePrediction, noteProgress } from "./progress.ts";
import { changePlace, useWork, type Place } from "./work.ts";

/** Some trials, run together under one set of settings. */
export interface Round {
  stage: "watch" | "fix" | "aftermath";
  trials: Record<string, Trial>;
  results: Results;
}

export function isPassedBy({ goals }: Lesson, round: Round | undefined): round is Round {
  return round !== undefined && goals.every((goal) => goal.holds(round.results));
}

/** A round follows from its settings, so after a reload it is simply run again. */
function roundQuery(lesson: Lesson, stage: Round["stage"], setup: Setup | undefined) {
  const trials = stage === "aftermath" ? lesson.aftermath.trials : lesson.trials;
  return queryOptions({
    queryKey: ["round", lesson.id, stage, setup],
    // A worker would have to be fetched, and an opened course must need no network.
    queryFn: setup
      ? async (): Promise<Round> => ({
          stage,
          trials,
          results: await runTrials(trials, settingsOf(setup), { beforeStep: pauseForPage() }),
        })
      : skipToken,
    staleTime: Infinity,
    structuralSharing: false,
  });
}

/** A learner moves on by running the trial, and in no other way. */
export function useLesson(lesson: Lesson) {
  const { id, start } = lesson;
  const place = useWork(({ places }) => places[id]) ?? {};
  const { prediction, hintsShown = 0, setup = start, tried } = place;
  const settings = useMemo(() => settingsOf(setup), [setup]);

  const watch = useQuery(roundQuery(lesson, "watch", place.hasRun ? start : undefined));
  const fix = useQuery(roundQuery(lesson, "fix", tried));
  const aftermath = useQuery(roundQuery(lesson, "aftermath", place.seesAftermath ? tried : undefined));
  const queries = [watch, fix, aftermath];

  const client = useQueryClient();
  const { mutate, isPending, error } = useMutation({
    async mutationFn(stage: Round["stage"]) {
      const used = { watch: start, fix: setup, aftermath: tried }[stage];
      const round = await client.fetchQuery(roundQuery(lesson, stage, used));
      if (stage === "aftermath") return changePlace(id, { seesAftermath: true });
      if (stage === "fix") {
        noteProgress(id, ({ attempts }) => ({ attempts: attempts + 1, isPassed: isPassedBy(lesson, round) }));
        return changePlace(id, { tried: setup, seesAftermath: false });
      }
      const predicted = lesson.predictions[prediction ?? -1];
      if (predicted) notePrediction(id, { text: predicted.text, wasRight: predicted.holds(round.results) });
      return changePlace(id, { prediction, hasRun: true });
    },
  });
  const isRunning = isPending || queries.some(({ isLoading }) => isLoading);

  return {
    prediction,
    hintsShown,
    settings,
    hasWatched: watch.data !== undefined && place.hasWatched === true,
    rounds: {
      watch: watch.data,
      fix: fix.data,
      aftermath: aftermath.data,
      last: aftermath.data ?? fix.data ?? watch.data,
    },
    change: ({ settings: to, ...rest }: Place & { settings?: Settings }) =>
      changePlace(id, { ...rest, ...(to && { setup: setupOf(to) }) }),
    run: (stage: Round["stage"]) => !isRunning && mutate(stage),
    isRunning,
    error: error ?? queries.find((query) => query.error)?.error ?? null,
  };
}

export type LessonState = ReturnType<typeof useLesson>;
