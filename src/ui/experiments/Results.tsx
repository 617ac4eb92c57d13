import { useState, type ReactNode } from "react";
import { drawSketch } from "../../analysis/drawing/loop-sketch.ts";
import { bestOf, conclusionOf, resultsOf } from "../../analysis/experiments/results.ts";
import { endingOf, typicalOf, type RunTrial } from "../../analysis/experiments/trial.ts";
import type { Experiment } from "../../course/experiments/experiment.ts";
import { patternOf } from "../../engine/guards.ts";
import { lowerFirst } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Chart, Shapes } from "../kit/Drawing.tsx";
import { Contained } from "../kit/later.tsx";
import { useWidth } from "../kit/use-width.ts";
import { comparePath } from "../routing.ts";
import { ChangesCard } from "./ChangesCard.tsx";
import styles from "./Experiments.module.css";
import { Letter } from "./Letter.tsx";
import { ResultsTable } from "./ResultsTable.tsx";

interface ResultsProps {
  record: Experiment | undefined;
  trials: RunTrial[];
  /** Goes to a screen that shows some of its runs. */
  onOpen: (path: string) => void;
  /** What stands under the verdict. */
  children: ReactNode;
}

export function Results({ record, trials, onOpen, children }: ResultsProps) {
  const names = record?.variants.map(({ name }) => name) ?? [
    ...new Set(trials.map(({ variant }) => variant)),
  ];
  const results = resultsOf(names, trials);
  const { headline, sentences } = conclusionOf(results);
  const [clicked, choose] = useState<number>();
  const best = bestOf(results);
  const chosen = clicked ?? (best ? results.indexOf(best) : 1);
  const variant = chosen > 0 && record?.variants[chosen];
  const typical = [...new Set([0, chosen])].flatMap((place) => {
    const trial = typicalOf(results[place]?.trials ?? []);
    return trial ? { place, trial } : [];
  });
  const compare = typical.length > 1 && (
    <Button look="link" onClick={() => onOpen(comparePath(typical.map(({ trial }) => trial.runId)))}>
      Compare them
    </Button>
  );
  return (
    <>
      <section className={styles.verdict} aria-label="Verdict">
        <h2>{headline}</h2>
        {sentences.length > 0 && <p>{sentences.join(" ")}</p>}
        {children}
      </section>
      <ResultsTable results={results} chosen={chosen} onChoose={choose} onOpen={onOpen} />
      <div className={styles.pair}>
        {variant && (
          <Contained>
            <ChangesCard design={record} variant={variant} place={chosen} />
          </Contained>
        )}
        {typical.length > 0 && (
          <Card title="A typical run of each" aside={compare}>
            {typical.map((one) => (
              <Typical key={one.place} {...one} />
            ))}
          </Card>
        )}
      </div>
    </>
  );
}

function Typical({ place, trial }: { place: number; trial: RunTrial }) {
  const [ref, width] = useWidth();
  const drawing = drawSketch(trial.sketch, width, "row");
  const ending = endingOf(trial);
  return (
    <div className={styles.typical}>
      <Letter place={place} />
      <div ref={ref}>
        {trial.sketch.dots.length > 0 ? (
          <Chart drawing={drawing}>
            <Shapes shapes={drawing.shapes} />
          </Chart>
        ) : (
          "It made no call."
        )}
      </div>
      {trial.loop ? (
        <Badge tone="repeat">{lowerFirst(patternOf(trial.loop).label)}</Badge>
      ) : (
        <Badge tone={ending === "passed" ? "new" : "plain"}>
          {ending === "neither" ? "no loop" : ending}
        </Badge>
      )}
    </div>
  );
}
