import type { Lesson } from "../../course/lesson.ts";
import { settingsOf } from "../../course/run-trial.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Hint, Quote } from "../kit/Text.tsx";
import { bringIntoView } from "./Arrival.tsx";
import { LessonControls } from "./LessonControls.tsx";
import styles from "./Lessons.module.css";
import { noteProgress } from "./progress.ts";
import { isPassedBy, type LessonState } from "./use-lesson.ts";

export function Fix({ lesson, state }: { lesson: Lesson; state: LessonState }) {
  const { settings, change, rounds, hintsShown, isRunning } = state;
  const round = rounds.fix ?? rounds.watch;
  const met = lesson.goals.filter((goal) => round && goal.holds(round.results));
  const isPassed = isPassedBy(lesson, rounds.fix);
  const hasHints = hintsShown < lesson.hints.length;

  function showAnswer() {
    noteProgress(lesson.id, () => ({ sawAnswer: true }));
    change({ settings: settingsOf(lesson.start, lesson.answer.setup) });
  }

  return (
    <Card title="3 · Fix">
      <div role="status" aria-label="Goals">
        <b>
          {isPassed
            ? "Passed. Your last run met every goal."
            : `${rounds.fix ? "Not yet. " : ""}Change the settings until all of these hold.`}
        </b>
        <ul className={styles.goals}>
          {lesson.goals.map((goal) => {
            const isMet = met.includes(goal);
            return (
              <li key={goal.text} data-tone={isMet ? "new" : "stop"}>
                <span role="img" aria-label={isMet ? "Met:" : "Not met:"}>
                  {isMet ? "✓" : "✗"}
                </span>
                {goal.text}
              </li>
            );
          })}
        </ul>
      </div>
      <LessonControls
        lesson={lesson}
        settings={settings}
        results={rounds.fix?.results}
        onChange={(to) => change({ settings: to })}
      />
      <div aria-live="polite" className={styles.arrival}>
        {lesson.hints.slice(0, hintsShown).map((hint) => (
          <div key={hint} ref={bringIntoView}>
            <Quote>{hint}</Quote>
          </div>
        ))}
      </div>
      <div className={styles.actions}>
        <Cluster>
          <Button look={isPassed ? "plain" : "primary"} onClick={() => state.run("fix")}>
            {isRunning ? "Running…" : "Run"}
          </Button>
          {/* The hint button keeps its place, so one press too many cannot take the answer. */}
          {!isPassed && (
            <Button
              aria-disabled={!hasHints}
              onClick={() => hasHints && change({ hintsShown: hintsShown + 1 })}
            >
              {hasHints ? "Give me a hint" : "No more hints"}
            </Button>
          )}
          {!isPassed && !hasHints && <Button onClick={showAnswer}>Set the answer for me</Button>}
          {rounds.fix && (
            <Hint>
              {met.length} of {lesson.goals.length} goals met
            </Hint>
          )}
        </Cluster>
      </div>
    </Card>
  );
}
