import { useState } from "react";
import { Link } from "wouter";
import { drawSketch } from "../../analysis/drawing/loop-sketch.ts";
import type { LoopGroup, LoopsSummary } from "../../analysis/loops/group.ts";
import { withChange } from "../../analysis/loops/limits.ts";
import type { Remedy, Sketch } from "../../analysis/loops/loop.ts";
import { amountIn, END_LABELS, groupSentence, spanOf } from "../../analysis/loops/words.ts";
import type { Limit } from "../../engine/patterns/pattern.ts";
import { toPolicyFile } from "../../engine/policy-file.ts";
import { plural } from "../../run/words.ts";
import { loadRun } from "../../storage/runs.ts";
import { Badge } from "../kit/Badge.tsx";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { CopyButton } from "../kit/CopyButton.tsx";
import { Chart, Shapes } from "../kit/Drawing.tsx";
import { Failure } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import { useWidth } from "../kit/use-width.ts";
import { collectionPath, loopPath, navigate } from "../routing.ts";
import { useTried } from "../runs/tried-policy.ts";
import { loopIdOf } from "./loop-id.ts";
import { LoopCause } from "./LoopCause.tsx";
import styles from "./Loops.module.css";
import { Remedies } from "./Remedies.tsx";

const PAGE_ROWS = 20;
const END_TONES = { "got-out": "new", stopped: "plain", "ran-to-end": "repeat" } as const;

interface GroupProps {
  group: LoopGroup;
  unit: LoopsSummary["unit"];
  collection: string | null;
}

/** The loops that share a cause: what happened, what to change, and in which runs. */
export function Group({ group, unit, collection }: GroupProps) {
  const { members } = group;
  const [worst] = members;
  const { act, error, isPending } = useAction();
  const example = `${members.length > 1 ? "In the worst loop: " : ""}${worst?.loop.sentence ?? ""}`;

  function actionFor(remedy: Remedy) {
    if (remedy.target === "prompt") return <CopyButton text={() => remedy.line}>Copy</CopyButton>;
    if (remedy.target === "cause") return null;
    return (
      <Button look="primary" onClick={() => tryInTune(remedy.change, collection)}>
        Try in Tune
      </Button>
    );
  }

  return (
    <>
      <section className={styles.cause} aria-label="Cause">
        <LoopCause loop={group} sentence={`${groupSentence(group)} ${example}`} />
        <Opening sketch={group.sketch} />
      </section>
      <Card title="What to change">
        <Remedies
          loop={group}
          start={worst && { runId: worst.run.id, firstCall: worst.loop.firstCall }}
          actionFor={actionFor}
        >
          {worst && (
            <Button
              look="link"
              disabled={isPending}
              onClick={() => act(() => makeScenarioFrom(worst.run.id))}
            >
              Make a scenario from the worst run
            </Button>
          )}
        </Remedies>
        <Failure error={error} />
      </Card>
      <Members members={members} unit={unit} />
    </>
  );
}

/** The limit joins the policy that is being tried, whose other guards stay. */
function tryInTune(change: Limit["change"], collection: string | null): void {
  const { preset, policy } = useTried.getState().choice;
  navigate(collectionPath("tune", collection), {
    state: toPolicyFile({ preset, policy: withChange(policy, change) }),
  });
}

async function makeScenarioFrom(runId: string): Promise<void> {
  const { makeScenario } = await import("../scenarios/own-scenarios.ts");
  await makeScenario(await loadRun(runId));
}

function Opening({ sketch }: { sketch: Sketch }) {
  const [ref, width] = useWidth();
  const drawing = drawSketch(sketch, width, "full");
  return (
    <div ref={ref}>
      <Chart drawing={drawing}>
        <Shapes shapes={drawing.shapes} />
      </Chart>
    </div>
  );
}

function Members({ members, unit }: Pick<LoopGroup, "members"> & Pick<LoopsSummary, "unit">) {
  const [listed, setListed] = useState(PAGE_ROWS);
  return (
    <Card title="Runs" aside={plural(members.length, "loop")}>
      <ul className={styles.members}>
        {members.slice(0, listed).map(({ run, loop }) => (
          <li key={`${run.id} ${loop.firstIndex} ${loop.lastIndex}`}>
            <Link href={loopPath(run.id, loopIdOf(loop, run.loops))} title={run.title}>
              {run.title}
            </Link>
            <Badge tone={END_TONES[loop.end]}>{END_LABELS[loop.end]}</Badge>
            <small>{spanOf(loop)}</small>
            <span>{amountIn(unit, loop.waste)}</span>
          </li>
        ))}
      </ul>
      {members.length > listed && (
        <Button onClick={() => setListed(listed + 5 * PAGE_ROWS)}>Show more runs</Button>
      )}
    </Card>
  );
}
