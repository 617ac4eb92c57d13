import { ArrowDown } from "lucide-react";
import { useRef } from "react";
import { Link } from "wouter";
import { LESSONS } from "../../course/course.ts";
import type { Lesson } from "../../course/lesson.ts";
import { Badge } from "../kit/Badge.tsx";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Cluster, Disclosure } from "../kit/Layout.tsx";
import { Failure, Hint } from "../kit/Text.tsx";
import { offerUndo } from "../kit/undo.ts";
import { useShortcuts } from "../kit/use-shortcuts.ts";
import { queryClient } from "../queries.ts";
import { navigate } from "../routing.ts";
import { Aftermath } from "./Aftermath.tsx";
import { Fix } from "./Fix.tsx";
import styles from "./Lessons.module.css";
import { Predict } from "./Predict.tsx";
import { usePresenting } from "./presenting.ts";
import { useProgress } from "./progress.ts";
import { Slide } from "./Slide.tsx";
import { Stage } from "./Stage.tsx";
import { isPassedBy, useLesson } from "./use-lesson.ts";
import { useTour } from "./use-tour.ts";
import { changePlace, forgetPlace, useWork } from "./work.ts";

export function LessonScreen({ lesson }: { lesson: Lesson }) {
  const state = useLesson(lesson);
  const { rounds, hasWatched } = state;
  const place = LESSONS.indexOf(lesson);
  const pathAt = (offset: number) =>
    `/lessons/${LESSONS[place + offset]?.id ?? (offset > 0 ? "challenge" : "")}`;

  const tour = useTour(lesson, state);
  const { playback } = tour;
  const { isPresenting } = usePresenting();
  const presenterKeys = {
    ArrowRight: tour.goOn,
    ArrowLeft: () => playback.goTo(playback.step - 1),
    End: () => playback.goTo(Infinity),
    Home: () => playback.goTo(1),
    PageDown: () => navigate(pathAt(1)),
    PageUp: () => navigate(pathAt(-1)),
  };
  useShortcuts(isPresenting ? presenterKeys : {});

  const scene = (
    <>
      <p>{lesson.scene}</p>
      <Hint>The agents are simulated, and so is the money.</Hint>
    </>
  );
  const cards = (
    <>
      <Card
        title={`Lesson ${place + 1} of ${LESSONS.length}`}
        label="Lesson"
        aside={!isPresenting && <Link href="/lessons">All lessons</Link>}
      >
        <h3 className={styles.title}>{lesson.title}</h3>
        {hasWatched ? <Disclosure summary="Read the scene again">{scene}</Disclosure> : scene}
        <LessonRecord id={lesson.id} />
      </Card>
      <Predict lesson={lesson} state={state} />
      {hasWatched && <Fix lesson={lesson} state={state} />}
      {isPassedBy(lesson, rounds.fix) && <Aftermath lesson={lesson} state={state} nextPath={pathAt(1)} />}
      <Failure error={state.error} />
    </>
  );
  if (isPresenting) {
    return (
      <Slide lesson={lesson} state={state} tour={tour}>
        {cards}
      </Slide>
    );
  }
  return (
    <div className={styles.lesson} data-has-run={rounds.watch !== undefined}>
      <div className={styles.story}>{cards}</div>
      <Stage lesson={lesson} tour={tour} state={state} />
      {hasWatched && <Signpost />}
    </div>
  );
}

/** On a phone the answer and the fix come below the run. This stays at the foot of the screen until they are reached. */
function Signpost() {
  const place = useRef<HTMLDivElement>(null);
  return (
    <>
      <div className={styles.signpost}>
        <Button look="primary" onClick={() => place.current?.scrollIntoView()}>
          <ArrowDown size={14} /> See the answer, and fix it
        </Button>
      </div>
      <div ref={place} className={styles.signposted} />
    </>
  );
}

/** Whether the lesson has been passed, and a way back to its question that leaves it passed. */
function LessonRecord({ id }: { id: string }) {
  const isPassed = useProgress(({ lessons }) => lessons[id]?.isPassed);
  const place = useWork(({ places }) => places[id]);
  if (!isPassed && !place?.hasRun) return null;
  function startAgain() {
    forgetPlace(id);
    // Playback remembers how far each run has got, so only a new run plays from its first step.
    queryClient.removeQueries({ queryKey: ["round", id] });
    offerUndo({ text: "The lesson is back at its start.", undo: async () => changePlace(id, { ...place }) });
  }
  return (
    <Cluster>
      {isPassed && <Badge tone="new">✓ passed</Badge>}
      {place?.hasRun && (
        <Button look="link" onClick={startAgain}>
          Start this lesson again
        </Button>
      )}
    </Cluster>
  );
}
