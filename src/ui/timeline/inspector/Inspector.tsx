import { useState, type ReactNode } from "react";
import type { Entry } from "../../../analysis/entries.ts";
import { isOutsideRun } from "../../../run/run.ts";
import { Card } from "../../kit/Card.tsx";
import { later } from "../../kit/later.tsx";
import { Hint } from "../../kit/Text.tsx";
import type { LoopsProps } from "../shown-loops.ts";
import type { Selection, ShownRun } from "../shown-run.ts";
import styles from "./Inspector.module.css";

const Why = later(async () => (await import("./Why.tsx")).Why);
const Sent = later(async () => (await import("./details.ts")).Sent);
const Result = later(async () => (await import("./details.ts")).Result);
const Record = later(async () => (await import("./details.ts")).Record);

const VIEWS = ["Why", "Result", "Sent to model"] as const;

interface InspectorProps extends LoopsProps {
  shown: ShownRun | undefined;
  selection: Selection | undefined;
  onSelect: (index: number) => void;
  /** What can be done from the chosen entry. */
  children?: ReactNode;
}

export function Inspector({ shown, selection, onSelect, children, ...loopsProps }: InspectorProps) {
  const [view, setView] = useState<(typeof VIEWS)[number]>("Why");
  const entry = shown?.timeline.entries.find(({ index }) => index === selection);
  const card = { label: "Inspector", className: styles.card };

  if (shown?.end && selection === "record") {
    return (
      <Card title="How it ended" {...card}>
        <Record run={shown.run} />
      </Card>
    );
  }
  if (!shown || !entry) {
    return (
      <Card title="Inspector" {...card}>
        <Hint>
          Choose a row of the timeline to see its result, the guards' evidence and what the model was sent.
        </Hint>
      </Card>
    );
  }

  const hasViews = entry.type === "call" || entry.type === "model";
  const switcher = VIEWS.map((name) => (
    <button key={name} type="button" aria-pressed={name === view} onClick={() => setView(name)}>
      {name}
    </button>
  ));
  return (
    <Card title={titleOf(entry)} aside={hasViews && <div className={styles.views}>{switcher}</div>} {...card}>
      {(!hasViews || view === "Why") && (
        <Why entry={entry} timeline={shown.timeline} onSelect={onSelect} {...loopsProps} />
      )}
      {hasViews && view === "Result" && <Result entry={entry} isImported={isOutsideRun(shown.run)} />}
      {hasViews && view === "Sent to model" && (
        <Sent run={shown.run} modelCall={entry.type === "call" ? entry.step : entry} />
      )}
      {children}
    </Card>
  );
}

function titleOf(entry: Entry): string {
  if (entry.type === "call") return `Call ${entry.request.call}`;
  if (entry.type === "stop" && entry.verdicts[0]?.isObserved) return "Would have stopped here";
  return entry.type === "model" ? entry.request.purpose.replace("-", " ") : entry.type;
}
