import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { runScenario } from "../../course/scenarios/run-scenario.ts";
import { parsePolicy } from "../../engine/policy-file.ts";
import type { JsonObject } from "../../run/json.ts";
import { formatDuration, formatUsd, plural } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Card } from "../kit/Card.tsx";
import { Slider } from "../kit/Controls.tsx";
import { LoopMap } from "../timeline/LoopMap.tsx";
import { answerLabel } from "../timeline/Outcome.tsx";
import { show } from "../timeline/shown-run.ts";
import { FIRST_DRAFT } from "./draft.ts";
import styles from "./Welcome.module.css";

const STEP_LIMITS = [2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 75, 100];

export function ExamplePair() {
  const [max, setMax] = useState(12);
  return (
    <>
      <Example label="Unguarded" title="With no limit" guards={{}}>
        <p>Nothing stops it, until Loopscope cuts it off.</p>
      </Example>
      <Example label="Guarded" title="With a limit" guards={{ steps: { max }, forcedAnswer: true }}>
        <div>
          <span>
            Drag: stop after <b>{plural(max, "step")}</b>
          </span>
          <Slider
            aria-label="Step limit"
            aria-valuetext={plural(max, "step")}
            stops={STEP_LIMITS}
            value={max}
            onChange={setMax}
          />
        </div>
      </Example>
    </>
  );
}

interface ExampleProps {
  label: string;
  title: string;
  guards: JsonObject;
  children: ReactNode;
}

/** The run is made on the spot, and is not stored. */
function Example({ label, title, guards, children }: ExampleProps) {
  const { data: shown } = useQuery({
    queryKey: ["example", guards],
    queryFn: async () =>
      show(await runScenario({ ...FIRST_DRAFT, ...parsePolicy({ extends: "unguarded", ...guards }) })),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    structuralSharing: false,
  });
  if (!shown?.end) return null;
  const { steps, costUsd, elapsedMs } = shown.timeline.totals;
  return (
    <Card title={title} label={label} aside="simulated, nothing billed" className={styles.example}>
      <p className={styles.summary}>
        <strong>{formatUsd(costUsd)}</strong> {plural(steps, "step")}, {formatDuration(elapsedMs)}
        <Badge tone={shown.end.answer.kind === "none" ? "stop" : "plain"}>
          {answerLabel(shown.end.answer)}
        </Badge>
      </p>
      <div className={styles.control}>{children}</div>
      <LoopMap shown={shown} selection={undefined} />
    </Card>
  );
}
