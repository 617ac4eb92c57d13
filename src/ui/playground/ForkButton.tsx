import { useMemo } from "react";
import { forkPointsOf } from "../../course/scenarios/parentage.ts";
import { Button } from "../kit/Button.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Failure, Hint } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import type { ShownRun } from "../timeline/shown-run.ts";
import { fork } from "./children.ts";

/** Forks the run at the step that the entry at `index` belongs to. */
export function ForkButton({ shown, index }: { shown: ShownRun; index: number }) {
  const { act, error } = useAction();
  const points = useMemo(() => forkPointsOf(shown.run), [shown]);
  const place = points.findLastIndex((point) => point <= index);
  const point = points[place];
  if (point === undefined) return null;
  return (
    <>
      <Cluster>
        <Button onClick={() => act(() => fork(shown, point))}>Run again from here</Button>
        <Hint>From step {place + 1}, with the settings as they are now.</Hint>
      </Cluster>
      <Failure error={error} />
    </>
  );
}
