import { clsx } from "clsx";
import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import type { Lesson } from "../../course/lesson.ts";
import { Button } from "../kit/Button.tsx";
import { Hint } from "../kit/Text.tsx";
import layout from "../kit/Workspace.module.css";
import { Gauge } from "../timeline/Gauge.tsx";
import { LoopMapCard } from "../timeline/LoopMapCard.tsx";
import type { ShownRun } from "../timeline/shown-run.ts";
import { CurrentCall } from "./CurrentCall.tsx";
import { CodeSwitch, LessonCode, useShowsCode } from "./LessonCode.tsx";
import { PresentButton } from "./PresentButton.tsx";
import { RunTabs } from "./RunTabs.tsx";
import styles from "./Slide.module.css";
import { Stepper } from "./Stepper.tsx";
import { useCollectionViews } from "./use-collection-views.tsx";
import type { LessonState } from "./use-lesson.ts";
import type { Tour } from "./use-tour.ts";

interface SlideProps {
  lesson: Lesson;
  state: LessonState;
  tour: Tour;
  /** The lesson's own cards: its scene, the prediction and the fix. */
  children: ReactNode;
}

const KEYS = {
  predict: "Choose a prediction with ↓, then press → to run it.",
  watch: "Press → to go on.",
  fix: "Page Down opens the next lesson.",
};

/** A lesson for a projector. It fills the window, and only its column of cards ever scrolls. */
export function Slide({ lesson, state, tour, children }: SlideProps) {
  const { playback } = tour;
  const { shown } = playback;
  const { tabs, view, name } = useCollectionViews(tour, state);
  const phase = !shown ? "predict" : state.hasWatched ? "fix" : "watch";
  const showsCode = useShowsCode() && shown !== undefined && !view;
  const code = (selection: number | undefined) => (
    <LessonCode lesson={lesson} state={state} tour={tour} selection={selection} />
  );
  return (
    <div className={styles.slide} data-phase={phase} data-code={showsCode}>
      <h2 className={styles.question}>{lesson.question}</h2>
      <div className={clsx(layout.column, styles.story)}>{children}</div>
      {shown && (
        <div className={styles.tabs}>
          <RunTabs tour={tour} showsOutcomes={state.hasWatched} />
          {tabs}
        </div>
      )}
      {view ? (
        <div className={clsx(layout.column, styles.view)} data-view={name}>
          {view}
        </div>
      ) : (
        shown && <RunViews shown={shown} code={showsCode && code} />
      )}
      <div className={styles.bar}>
        {shown && !view && <Stepper playback={playback} />}
        {phase === "watch" && (
          <Button look={playback.isAtEnd ? "primary" : "plain"} onClick={tour.giveAnswer}>
            Show the answer
          </Button>
        )}
        <Hint>{KEYS[phase]}</Hint>
        {shown && !view && <CodeSwitch />}
        <Link href="/lessons">All lessons</Link>
        <PresentButton />
      </div>
    </div>
  );
}

/** `code` takes the place of the map. */
function RunViews({
  shown,
  code,
}: {
  shown: ShownRun;
  code: false | ((selection: number | undefined) => ReactNode);
}) {
  // A call that is picked on the map is shown until the next step.
  const [picked, setPicked] = useState<{ shown: ShownRun; index: number }>();
  const { entries } = shown.timeline;
  const entry =
    picked?.shown === shown ? entries.find(({ index }) => index === picked.index) : entries.at(-1);
  return (
    <>
      <div className={styles.map}>
        {code ? (
          code(entry?.index)
        ) : (
          <LoopMapCard
            shown={shown}
            selection={entry?.index}
            isCompact={false}
            onSelect={(index) => setPicked({ shown, index })}
          />
        )}
      </div>
      {entry && <CurrentCall shown={shown} entry={entry} />}
      <div className={styles.gauge}>
        <Gauge shown={shown} nextPolicy={shown.choice.policy} isBrief isSmall={code !== false} />
      </div>
    </>
  );
}
