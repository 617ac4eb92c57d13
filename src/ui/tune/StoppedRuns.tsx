import { Link } from "wouter";
import { guardLabel } from "../../engine/names.ts";
import { toPolicyFile } from "../../engine/policy-file.ts";
import type { PolicyChoice } from "../../engine/presets.ts";
import { formatCount, formatUsd, plural } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Hint } from "../kit/Text.tsx";
import { runPath } from "../routing.ts";
import { Label } from "../timeline/Label.tsx";
import styles from "./Tune.module.css";
import type { Judged } from "./use-tuning.ts";

interface StoppedRunsProps {
  judged: Judged;
  choice: PolicyChoice;
  onMore: () => void;
}

export function StoppedRuns({ judged: { cutRuns, score }, choice, onMore }: StoppedRunsProps) {
  const { heading, count, first } = cutRuns;
  return (
    <Card title={heading} aside={score.successes > 0 && "good runs first"} className={styles.stopped}>
      {count === 0 && <Hint>None. Tighten a limit to see what it would catch.</Hint>}
      <Cluster>
        {Object.entries(score.stopsByGuard)
          .toSorted(([, a], [, b]) => b - a)
          .map(([guard, stops]) => (
            <Badge key={guard}>
              {guardLabel(guard)} · {formatCount(stops)}
            </Badge>
          ))}
      </Cluster>
      <ul>
        {first.map(({ point, cut }) => (
          <li key={point.id}>
            <Link href={runPath(point.id)} state={toPolicyFile(choice)} title={point.title}>
              {point.title}
            </Link>
            <Label success={point.success} />
            <span title={cut.sentence}>{cut.sentence}</span>
            <small>
              at {cut.toolCall} of {point.toolCalls},{" "}
              {point.costUsd === null ? "cost unknown" : formatUsd(point.costUsd)}
            </small>
          </li>
        ))}
      </ul>
      {count > first.length && <Button onClick={onMore}>Show more of the {plural(count, "run")}</Button>}
    </Card>
  );
}
