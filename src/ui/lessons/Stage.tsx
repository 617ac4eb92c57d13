import { useEffect, useRef } from "react";
import type { Lesson } from "../../course/lesson.ts";
import { findScenario } from "../../course/scenarios/catalogue.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Empty } from "../kit/Empty.tsx";
import { Cluster } from "../kit/Layout.tsx";
import layout from "../kit/Workspace.module.css";
import { Gauge } from "../timeline/Gauge.tsx";
import { Inspector } from "../timeline/inspector/Inspector.tsx";
import { LoopMapCard } from "../timeline/LoopMapCard.tsx";
import { Outcome } from "../timeline/Outcome.tsx";
import { TimelineCard } from "../timeline/TimelineCard.tsx";
import { useSelection } from "../timeline/use-selection.ts";
import { CodeSwitch, LessonCode, useShowsCode } from "./LessonCode.tsx";
import styles from "./Lessons.module.css";
import { openOnRealModel } from "./open-in-playground.ts";
import { PresentButton } from "./PresentButton.tsx";
import { RunTabs } from "./RunTabs.tsx";
import { Stepper } from "./Stepper.tsx";
import { useCollectionViews } from "./use-collection-views.tsx";
import type { LessonState } from "./use-lesson.ts";
import type { Tour } from "./use-tour.ts";

/** The Playground's own views, on the run of one trial. */
export function Stage({ lesson, tour, state }: { lesson: Lesson; tour: Tour; state: LessonState }) {
  const { trials, round, trialName, playback } = tour;
  const { settings, hasWatched } = state;
  const { shown } = playback;
  const [selection, select] = useSelection(shown, undefined);
  const scenario = trials[trialName]?.scenario;
  const { tabs, view } = useCollectionViews(tour, state);
  const showsRun = !view;
  const code = useShowsCode() && (
    <LessonCode lesson={lesson} state={state} tour={tour} selection={selection} />
  );

  // On a phone the run would otherwise play below the fold.
  const runColumn = useRef<HTMLDivElement>(null);
  const isPlaying = round !== undefined && !hasWatched;
  useEffect(() => {
    if (isPlaying) runColumn.current?.scrollIntoView();
  }, [isPlaying]);

  const tryRealModel = () => openOnRealModel({ ...settings, scenario: findScenario(scenario?.id ?? "") });

  return (
    <div className={styles.stage} data-wide={!showsRun}>
      <div ref={runColumn} className={layout.run}>
        <div className={layout.toolbar}>
          {shown && showsRun ? <Stepper playback={playback} /> : <span />}
          <Cluster>
            {showsRun && <CodeSwitch />}
            <Button title="Opens this scenario and these settings in the Playground" onClick={tryRealModel}>
              Try it on a real model
            </Button>
            <PresentButton />
          </Cluster>
        </div>
        <RunTabs tour={tour} showsOutcomes={hasWatched} />
        {tabs}
        {view}
        {!showsRun ? null : shown ? (
          <>
            <Outcome shown={shown} progress="running" onShowRecord={() => select("record")} />
            <LoopMapCard shown={shown} selection={selection} onSelect={select} />
            {code || (
              <TimelineCard key={shown.run.id} shown={shown} selection={selection} onSelect={select} />
            )}
          </>
        ) : (
          code || (
            <Card title="The agent's task" className={layout.beforeRun}>
              <Empty title={scenario?.request ?? ""}>
                <p>Make your prediction, and press Run. Each call will appear here.</p>
              </Empty>
            </Card>
          )
        )}
      </div>
      {showsRun && (
        <div className={layout.instruments}>
          <Gauge shown={shown} nextPolicy={settings.choice.policy} />
          <Inspector shown={shown} selection={selection} onSelect={select} />
        </div>
      )}
    </div>
  );
}
