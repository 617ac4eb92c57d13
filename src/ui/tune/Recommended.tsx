import { nameChanges } from "../../analysis/tune/changes.ts";
import { figureLine, figuresOf } from "../../analysis/tune/figures.ts";
import type { Recommendation } from "../../analysis/tune/recommend.ts";
import { toPolicyText } from "../../engine/policy-file.ts";
import type { PolicyChoice } from "../../engine/presets.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Options, Select } from "../kit/Controls.tsx";
import { download } from "../kit/files.ts";
import { Cluster } from "../kit/Layout.tsx";
import { Hint } from "../kit/Text.tsx";
import { CodeButton } from "../policy/CodeButton.tsx";
import styles from "./Tune.module.css";

const LOSSES = {
  "0": "Fit all successes",
  "0.01": "Lose 1%",
  "0.02": "Lose 2%",
  "0.05": "Lose 5%",
  "0.1": "Lose 10%",
};

interface RecommendedProps {
  recommendation: Recommendation;
  choice: PolicyChoice;
  hasSuccesses: boolean;
  /** While a new recommendation is worked out, the last one stays on screen and cannot be taken. */
  isCurrent: boolean;
  loss: number;
  onLoss: (loss: number) => void;
  onApply: (choice: PolicyChoice) => void;
}

export function Recommended({
  recommendation: { policy, headline, changes, evidence, score },
  choice: { preset },
  hasSuccesses,
  isCurrent,
  loss,
  onLoss,
  onApply,
}: RecommendedProps) {
  const lossPicker = (
    <Select
      quiet
      aria-label="Successes that may be lost"
      value={String(loss)}
      onChange={(to) => onLoss(Number(to))}
    >
      <Options of={LOSSES} />
    </Select>
  );
  return (
    <Card title="Recommended" aside={hasSuccesses && lossPicker} className={styles.recommended}>
      <strong>{headline}</strong>
      {changes.length > 0 && (
        <ul aria-label="Changes">
          {nameChanges(changes).map(({ name, change }) => (
            <li key={name}>
              <span>{name}</span> <b>{change}</b>
            </li>
          ))}
        </ul>
      )}
      <Hint>{evidence.join(" ")}</Hint>
      {changes.length > 0 && <Hint>With these changes: {figuresOf(score).map(figureLine).join(". ")}.</Hint>}
      <Cluster>
        <Button look="primary" disabled={!isCurrent} onClick={() => onApply({ preset, policy })}>
          Apply
        </Button>
        <Button
          disabled={!isCurrent}
          onClick={() => download("policy.json", toPolicyText({ preset, policy }))}
        >
          Download policy
        </Button>
        <CodeButton disabled={!isCurrent} choice={{ preset, policy }} />
      </Cluster>
      <Hint>
        {!isCurrent
          ? "Working out a new recommendation…"
          : changes.length > 0
            ? "These buttons give the recommended policy. The rest of this screen shows your current settings until you apply it."
            : "Your current settings are the recommended policy."}
      </Hint>
    </Card>
  );
}
