import type { ReactNode } from "react";
import type { LoopsSummary } from "../../analysis/loops/group.ts";
import { amountIn, headlineOf, summaryHeadline } from "../../analysis/loops/words.ts";
import { formatCount, plural } from "../../run/words.ts";
import type { RunRow } from "../../storage/run-row.ts";
import styles from "./Loops.module.css";

/** The dearest causes each get a part of the bar, and the others share one. */
const PARTS = 3;

interface OverviewProps {
  summary: LoopsSummary;
  rows: RunRow[];
  damaged: number;
  /** What follows the headline, before what is simulated, estimated or left out. */
  sentences: string[];
  /** A button beside the headline. */
  children?: ReactNode;
}

export function Overview({ summary, rows, damaged, sentences: first, children }: OverviewProps) {
  const simulated = rows.filter(({ model }) => model?.simulated).length;
  const isEstimated = summary.unit === "costUsd" && rows.some(({ source }) => source?.hasEstimatedCost);
  const hasUnbilled = rows.some(
    ({ settings, model }) => settings && model && !model.simulated && !model.billed,
  );
  const sentences = [
    ...first,
    simulated > 0 &&
      `${simulated === rows.length ? "All the runs are" : `Of the runs, ${formatCount(simulated)} ${simulated === 1 ? "is" : "are"}`} simulated.`,
    isEstimated && "Some costs are estimates.",
    hasUnbilled && "Runs on a local model were not billed, so their costs are hypothetical.",
    damaged > 0 && `It leaves out ${plural(damaged, "damaged run")}.`,
  ];
  return (
    <section className={styles.overview} aria-label="Waste">
      <header>
        <h2>{summaryHeadline(summary)}</h2>
        {children}
      </header>
      {summary.groups.length > 0 && <WasteBar summary={summary} />}
      <p>{sentences.filter(Boolean).join(" ")}</p>
    </section>
  );
}

/** The headline and the list give the same figures as text. */
function WasteBar({ summary: { groups, unit, waste, totals } }: { summary: LoopsSummary }) {
  const [wasted, total] = [waste[unit] ?? 0, totals[unit] ?? 0];
  const dearest = groups.slice(0, PARTS).map((group) => ({
    title: `${headlineOf(group)}: ${amountIn(unit, group.waste)}`,
    amount: group.waste[unit] ?? 0,
    isWaste: true,
  }));
  const others = groups.slice(PARTS).reduce((sum, group) => sum + (group.waste[unit] ?? 0), 0);
  const parts = [
    ...dearest,
    { title: "The other causes", amount: others, isWaste: true },
    { title: "Outside any loop", amount: total - wasted, isWaste: false },
  ].filter(({ amount }) => amount > 0);
  return (
    <div className={styles.bar} aria-hidden>
      {parts.map(({ title, amount, isWaste }, place) => (
        <span key={place} title={title} data-waste={isWaste} style={{ flexGrow: (1000 * amount) / total }} />
      ))}
    </div>
  );
}
