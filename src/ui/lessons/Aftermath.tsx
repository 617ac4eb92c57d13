import type { Lesson } from "../../course/lesson.ts";
import { Button } from "../kit/Button.tsx";
import { Card, Part } from "../kit/Card.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Verbatim } from "../kit/Text.tsx";
import { navigate } from "../routing.ts";
import { RealRunsButton } from "../runs/RealRuns.tsx";
import { Arrival, bringIntoView } from "./Arrival.tsx";
import type { LessonState } from "./use-lesson.ts";

export function Aftermath({
  lesson: { aftermath, answer, realRun },
  state,
  nextPath,
}: {
  lesson: Lesson;
  state: LessonState;
  nextPath: string;
}) {
  const results = state.rounds.aftermath?.results;
  return (
    <Card title="4 · What the fix costs">
      {results ? (
        <Arrival>
          <p>{aftermath.says(results)}</p>
          {realRun && (
            <Part title="On a real model">
              <p>A small real model was recorded on a task like this. {realRun.says}</p>
              <Cluster>
                <RealRunsButton runId={realRun.id} />
              </Cluster>
            </Part>
          )}
          <Part title="In your own loop">
            <p>{answer.why}</p>
            <Verbatim>{answer.code}</Verbatim>
          </Part>
          <Cluster>
            <Button look="primary" onClick={() => navigate(nextPath)}>
              {nextPath.endsWith("/challenge") ? "On to the challenge" : "Next lesson"}
            </Button>
          </Cluster>
        </Arrival>
      ) : (
        <Button ref={bringIntoView} look="primary" onClick={() => state.run("aftermath")}>
          See what it costs
        </Button>
      )}
    </Card>
  );
}
