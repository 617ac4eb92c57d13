import { formatDuration, formatUsd, plural } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Legend } from "../timeline/Legend.tsx";
import { LoopMap } from "../timeline/LoopMap.tsx";
import { answerLabel } from "../timeline/Outcome.tsx";
import type { ShownLoop } from "../timeline/shown-loops.ts";
import type { Selection } from "../timeline/shown-run.ts";
import { useLoops } from "../timeline/use-loops.ts";
import styles from "./Welcome.module.css";
import type { ExampleName, Examples } from "./Welcome.tsx";

interface ExamplePairProps {
  examples: Examples;
  chosen: ExampleName;
  selection: Selection | undefined;
  whatIfCall: number | undefined;
  openLoop: ShownLoop | undefined;
  onChoose: (name: ExampleName, index?: number) => void;
  onOpenLoop: (name: ExampleName, loop: ShownLoop) => void;
}

export function ExamplePair({
  examples,
  chosen,
  selection,
  whatIfCall,
  openLoop,
  onChoose,
  onOpenLoop,
}: ExamplePairProps) {
  const found = { Unguarded: useLoops(examples.Unguarded), Guarded: useLoops(examples.Guarded) };
  return (
    <>
      <div className={styles.pair}>
        {(["Unguarded", "Guarded"] as const).map((name) => {
          const shown = examples[name];
          const { steps, costUsd, elapsedMs } = shown.timeline.totals;
          const isChosen = name === chosen;
          return (
            <section key={name} className={styles.example} aria-label={name} data-chosen={isChosen}>
              <button
                type="button"
                className={styles.summary}
                aria-pressed={isChosen}
                onClick={() => onChoose(name)}
              >
                <span className={styles.name}>{name}</span>
                <strong className={styles.cost}>{formatUsd(costUsd)}</strong>
                <span>
                  {plural(steps, "step")}, {formatDuration(elapsedMs)}
                </span>
                {shown.end && (
                  <Badge tone={shown.end.answer.kind === "none" ? "stop" : "plain"}>
                    {answerLabel(shown.end.answer)}
                  </Badge>
                )}
              </button>
              <LoopMap
                shown={shown}
                selection={isChosen ? selection : undefined}
                whatIfCall={isChosen ? whatIfCall : undefined}
                loops={found[name].loops}
                openLoop={isChosen ? openLoop : undefined}
                onOpenLoop={(loop) => onOpenLoop(name, loop)}
                onSelect={(index) => onChoose(name, index)}
              />
            </section>
          );
        })}
      </div>
      <Legend shown={examples.Guarded} />
    </>
  );
}
