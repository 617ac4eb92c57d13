import type { Lesson } from "../../course/lesson.ts";
import { Badge } from "../kit/Badge.tsx";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Question } from "../kit/Question.tsx";
import { Hint } from "../kit/Text.tsx";
import { useShortcuts } from "../kit/use-shortcuts.ts";
import { Arrival } from "./Arrival.tsx";
import { usePresenting } from "./presenting.ts";
import type { LessonState } from "./use-lesson.ts";

export function Predict({ lesson, state }: { lesson: Lesson; state: LessonState }) {
  const { prediction, rounds, hasWatched, isRunning } = state;
  const { question, predictions } = lesson;
  const results = rounds.watch?.results;
  const { isPresenting } = usePresenting();
  const move = (by: number) =>
    state.change({
      prediction: ((prediction ?? (by > 0 ? -1 : 0)) + by + predictions.length) % predictions.length,
    });
  useShortcuts(isPresenting && !results ? { ArrowDown: () => move(1), ArrowUp: () => move(-1) } : {});
  if (!results) {
    return (
      <Card title="1 · Predict">
        <Question
          text={question}
          answers={predictions.map(({ text }, place) => [place, text])}
          value={prediction}
          onChange={(to) => state.change({ prediction: to })}
        />
        <Cluster>
          <Button look="primary" disabled={prediction === undefined} onClick={() => state.run("watch")}>
            {isRunning ? "Running…" : "Run"}
          </Button>
          {prediction === undefined && <Hint>Choose one first. A wrong guess costs nothing.</Hint>}
        </Cluster>
      </Card>
    );
  }

  const [predicted, right] = [predictions[prediction ?? -1], predictions.find((one) => one.holds(results))];
  return (
    <Card title="2 · Watch">
      <Arrival>
        <p>
          <span data-question>{question}</span> You predicted: <q>{predicted?.text}</q>
        </p>
        <div role="status" aria-label="What happened">
          {hasWatched && (
            <p>
              <Badge tone={predicted === right ? "new" : "repeat"}>
                {predicted === right ? "✓ You were right" : "✗ Not quite"}
              </Badge>{" "}
              {predicted !== right && (
                <>
                  The answer: <b>{right?.text}</b>
                </>
              )}{" "}
              {lesson.watched(results)}
            </p>
          )}
        </div>
      </Arrival>
    </Card>
  );
}
