import { Download, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { isPresetName } from "../../guards/presets.ts";
import type { RunRow } from "../../storage/database.ts";
import { deleteRuns, loadRun } from "../../storage/runs.ts";
import type { RunSettings } from "../../trace/run.ts";
import { formatDuration, formatUsd, plural, REASON_HEADLINES } from "../../trace/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Button } from "../kit/Button.tsx";
import { guardLabel } from "../policy/guard-controls.ts";
import { PRESET_LABELS } from "../policy/GuardsCard.tsx";
import { Label } from "../timeline/ImportedOutcome.tsx";
import { toneOfReason } from "../timeline/Outcome.tsx";
import { downloadRun } from "../timeline/shown-run.ts";
import styles from "./Runs.module.css";

const PAGE_ROWS = 100;
const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

type Act = (act: () => Promise<void>) => void;

export function RunTable({ rows, onAct }: { rows: RunRow[]; onAct: Act }) {
  const [shown, setShown] = useState(PAGE_ROWS);
  return (
    <>
      <table className={styles.table}>
        <thead>
          <tr>
            {["Run", "Outcome", "Model", "From"].map((name) => (
              <th key={name}>{name}</th>
            ))}
            {["Steps", "Cost", "Time", "Actions"].map((name) => (
              <th key={name} className={styles.figure}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map((row) => (
            <Row key={row.id} row={row} onAct={onAct} />
          ))}
        </tbody>
      </table>
      {rows.length > shown && (
        <Button onClick={() => setShown(shown + PAGE_ROWS)}>
          Show more of the {plural(rows.length, "run")}
        </Button>
      )}
    </>
  );
}

function Row({ row, onAct }: { row: RunRow; onAct: Act }) {
  const { id, title, startedAt, settings, source, model, totals, outcome } = row;
  const remove = () => confirm(`Delete "${title}"? This cannot be undone.`) && onAct(() => deleteRuns([id]));
  return (
    <tr>
      <td className={styles.words}>
        <Link href={`/playground?run=${encodeURIComponent(id)}`}>{title}</Link>
        {startedAt && <small>{when.format(new Date(startedAt))}</small>}
      </td>
      <td>
        <OutcomeCell row={row} />
      </td>
      <td className={styles.words}>{model?.name}</td>
      <td>{settings ? policyName(settings) : source?.format}</td>
      <td className={styles.figure}>{source && totals.steps === 0 ? "unknown" : totals.steps}</td>
      <td className={styles.figure}>
        {source?.hasEstimatedCost && totals.costUsd !== null && "~"}
        {formatUsd(totals.costUsd)}
      </td>
      <td className={styles.figure}>
        {source && totals.elapsedMs === 0 ? "unknown" : formatDuration(totals.elapsedMs)}
      </td>
      <td className={styles.figure}>
        <Button
          look="quiet"
          aria-label={`Download ${title}`}
          title="Download as JSON"
          onClick={() => onAct(async () => downloadRun(await loadRun(id)))}
        >
          <Download size={15} />
        </Button>
        <Button
          look="quiet"
          aria-label={`Delete ${title}`}
          title="Delete"
          disabled={!outcome && !source}
          onClick={remove}
        >
          <Trash2 size={15} />
        </Button>
      </td>
    </tr>
  );
}

function OutcomeCell({ row: { source, label, outcome, imported } }: { row: RunRow }) {
  if (source) {
    const repeats = imported?.repeats.calls ?? 0;
    return (
      <>
        <Label success={label ?? source.success} />{" "}
        {repeats > 0 && <Badge tone="repeat">{plural(repeats, "repeat")}</Badge>}
      </>
    );
  }
  if (!outcome) return <Badge tone="accent">Running</Badge>;
  return (
    <>
      <Badge tone={toneOfReason(outcome.reason)}>{REASON_HEADLINES[outcome.reason]}</Badge>
      {outcome.guard && <small>by {guardLabel(outcome.guard)}</small>}
    </>
  );
}

function policyName({ preset, changes }: RunSettings): string {
  const count = Object.keys(changes).length;
  return `${isPresetName(preset) ? PRESET_LABELS[preset] : preset}${count > 0 ? `, ${plural(count, "change")}` : ""}`;
}
