import { nameChanges } from "../../analysis/tune/changes.ts";
import { figuresOf } from "../../analysis/tune/figures.ts";
import type { Recommendation } from "../../analysis/tune/recommend.ts";
import { toPolicyText } from "../../engine/policy-file.ts";
import type { PolicyChoice } from "../../engine/presets.ts";
import { Button } from "../kit/Button.tsx";
import { Card, Part } from "../kit/Card.tsx";
import { Field, Options, Select } from "../kit/Controls.tsx";
import { download } from "../kit/files.ts";
import { Cluster, Disclosure } from "../kit/Layout.tsx";
import { Hint } from "../kit/Text.tsx";
import { CodeButton } from "../policy/CodeButton.tsx";
import styles from "./Tune.module.css";

const LOSSES = { "0": "None", "0.01": "1%", "0.02": "2%", "0.05": "5%", "0.1": "10%" };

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
  return (
    <Card title="Recommended" className={styles.recommended}>
      {changes.length === 0 && <strong>{headline}</strong>}
      {changes.length > 0 && (
        <>
          <ul aria-label="Changes">
            {nameChanges(changes).map(({ name, change }) => (
              <li key={name}>
                <span>{name}</span> <b>{change}</b>
              </li>
            ))}
          </ul>
          <Part title="With these changes">
            <ul aria-label="Effect">
              {figuresOf(score).map(({ title, value, note }) => (
                <li key={title}>
                  <span>{title}</span>{" "}
                  <span>
                    <b>{value}</b> {note}
                  </span>
                </li>
              ))}
            </ul>
          </Part>
        </>
      )}
      <Cluster>
        {changes.length > 0 && (
          <Button look="primary" disabled={!isCurrent} onClick={() => onApply({ preset, policy })}>
            Apply
          </Button>
        )}
        <Button
          disabled={!isCurrent}
          onClick={() => download("policy.json", toPolicyText({ preset, policy }))}
        >
          Download policy
        </Button>
      </Cluster>
      {!isCurrent && <Hint>Working out a new recommendation…</Hint>}
      {isCurrent && changes.length === 0 && <Hint>Your current settings are the recommended policy.</Hint>}
      <Disclosure summary="Why these limits">
        {evidence.map((sentence) => (
          <Hint key={sentence}>{sentence}</Hint>
        ))}
        {hasSuccesses && (
          <Field label="Good runs that may be cut">
            <Select value={String(loss)} onChange={(to) => onLoss(Number(to))}>
              <Options of={LOSSES} />
            </Select>
          </Field>
        )}
        <Cluster>
          <CodeButton disabled={!isCurrent} choice={{ preset, policy }} />
        </Cluster>
      </Disclosure>
    </Card>
  );
}
