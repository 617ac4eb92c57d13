import type { Score } from "../../analysis/tune/score.ts";
import { formatUsd, plural } from "../../trace/words.ts";
import { Card } from "../kit/Card.tsx";
import { Hint } from "../kit/Text.tsx";
import styles from "./Tune.module.css";

export function Figures({ score }: { score: Score }) {
  const {
    runs,
    stopped,
    successes,
    successesCut,
    failures,
    failuresStopped,
    steps,
    savedSteps,
    costUsd,
    savedUsd,
    pricedRuns,
    usdPerSuccess,
    usdPerSuccessBefore,
  } = score;
  const priced = pricedRuns < runs ? ` in ${plural(pricedRuns, "priced run")}` : "";
  return (
    <div className={styles.figures}>
      {successes + failures < runs && <Share title="Runs stopped" part={stopped} whole={runs} />}
      {successesCut !== null && <Share title="Good runs cut" part={successesCut} whole={successes} />}
      {failuresStopped !== null && (
        <Share title="Failed runs stopped" part={failuresStopped} whole={failures} />
      )}
      {savedUsd === null ? (
        <Figure
          title="Saved"
          value={plural(savedSteps, "step")}
          note={`of ${steps.toLocaleString("en-US")}; the cost is unknown`}
        />
      ) : (
        <Figure
          title="Saved"
          value={formatUsd(savedUsd)}
          note={`of ${formatUsd(costUsd)}${priced}, an estimate`}
        />
      )}
      {usdPerSuccessBefore !== null && (
        <Figure
          title="Cost per success"
          value={usdPerSuccess === null ? "none left" : formatUsd(usdPerSuccess)}
          note={`was ${formatUsd(usdPerSuccessBefore)}`}
        />
      )}
    </div>
  );
}

function Share({ title, part, whole }: { title: string; part: number; whole: number }) {
  return (
    <Figure
      title={title}
      value={part.toLocaleString("en-US")}
      note={`of ${whole.toLocaleString("en-US")} (${((100 * part) / whole).toFixed(1)}%)`}
    />
  );
}

function Figure({ title, value, note }: { title: string; value: string; note: string }) {
  return (
    <Card title={title}>
      <div>
        <strong>{value}</strong>
        <Hint>{note}</Hint>
      </div>
    </Card>
  );
}
