import { Code } from "lucide-react";
import { useSearchParams } from "wouter";
import type { Lesson } from "../../course/lesson.ts";
import { CopyProgram } from "../code/CopyProgram.tsx";
import { LoopCode } from "../code/LoopCode.tsx";
import { Button } from "../kit/Button.tsx";
import { setParam } from "../routing.ts";
import type { Selection } from "../timeline/shown-run.ts";
import type { LessonState } from "./use-lesson.ts";
import type { Tour } from "./use-tour.ts";

export function useShowsCode(): boolean {
  return useSearchParams()[0].has("code");
}

export function CodeSwitch() {
  const showsCode = useShowsCode();
  return (
    <Button
      aria-pressed={showsCode}
      onClick={() => setParam("code", showsCode ? undefined : "1", { replace: true })}
    >
      <Code size={14} /> {showsCode ? "Hide the code" : "Code"}
    </Button>
  );
}

interface LessonCodeProps {
  lesson: Lesson;
  state: LessonState;
  tour: Tour;
  selection: Selection | undefined;
}

/** The learner's settings as a loop. A trial with limits of its own shows those, and they cannot be changed. */
export function LessonCode({
  lesson,
  state: { settings, hasWatched, change },
  tour,
  selection,
}: LessonCodeProps) {
  const { shown } = tour.playback;
  const run = tour.round?.results[tour.trialName]?.run;
  const isFixed = shown !== undefined && tour.trials[tour.trialName]?.policy !== undefined;
  const choice = isFixed ? shown.choice : settings.choice;
  const editable = hasWatched && !isFixed ? lesson.controls.guards : [];
  return (
    <LoopCode
      choice={choice}
      onChange={(to) => change({ settings: { ...settings, choice: to } })}
      shown={shown}
      selection={selection}
      editable={editable}
      offered={editable}
      caller={lesson.caller}
      actions={run && <CopyProgram choice={choice} run={() => run} />}
    />
  );
}
