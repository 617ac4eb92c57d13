import { useMutation } from "@tanstack/react-query";
import { Download, Trash2 } from "lucide-react";
import { Link } from "wouter";
import { isPresetName } from "../../guards/presets.ts";
import type { RunRow } from "../../storage/database.ts";
import { deleteRun, loadRun } from "../../storage/runs.ts";
import { formatDuration, formatUsd, plural, REASON_HEADLINES } from "../../trace/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Empty } from "../kit/Empty.tsx";
import { Problem } from "../kit/Text.tsx";
import { guardLabel } from "../policy/guard-controls.ts";
import { PRESET_LABELS } from "../policy/GuardsCard.tsx";
import { refreshRunList, useRunList } from "../queries.ts";
import { toneOfReason } from "../timeline/Outcome.tsx";
import { downloadRun } from "../timeline/shown-run.ts";
import styles from "./Runs.module.css";

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function Runs() {
  const { data: rows, error } = useRunList();
  const action = useMutation({ mutationFn: (act: () => Promise<void>) => act(), onSuccess: refreshRunList });
  const problem = error ?? action.error;

  return (
    <Card
      title="Runs"
      aside={rows && `${plural(rows.length, "run")}, stored in this browser`}
      className={styles.card}
    >
      {problem && <Problem>{problem.message}</Problem>}
      {rows?.length === 0 && (
        <Empty title="No runs yet">
          <p>Every run is saved here as it goes.</p>
          <Link href="/playground">Start one in the Playground</Link>
        </Empty>
      )}
      {Boolean(rows?.length) && (
        <table className={styles.table}>
          <thead>
            <tr>
              {["Run", "Outcome", "Guard", "Model", "Policy", "Started"].map((name) => (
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
            {rows?.map((row) => (
              <Row key={row.id} row={row} onAct={action.mutate} />
            ))}
          </tbody>
        </table>
      )}
    </Card>
  );
}

function Row({ row, onAct }: { row: RunRow; onAct: (act: () => Promise<void>) => void }) {
  const { id, title, startedAt, settings, model, totals, outcome } = row;
  const changes = Object.keys(settings.changes).length;
  const remove = () => confirm(`Delete "${title}"? This cannot be undone.`) && onAct(() => deleteRun(id));
  return (
    <tr>
      <td>
        <Link href={`/playground?run=${id}`}>{title}</Link>
      </td>
      <td>
        {outcome ? (
          <Badge tone={toneOfReason(outcome.reason)}>{REASON_HEADLINES[outcome.reason]}</Badge>
        ) : (
          <Badge tone="accent">Running</Badge>
        )}
      </td>
      <td>{outcome?.guard && guardLabel(outcome.guard)}</td>
      <td>{model?.name}</td>
      <td>
        {isPresetName(settings.preset) ? PRESET_LABELS[settings.preset] : settings.preset}
        {changes > 0 && `, ${plural(changes, "change")}`}
      </td>
      <td>{when.format(new Date(startedAt))}</td>
      <td className={styles.figure}>{totals.steps}</td>
      <td className={styles.figure}>{formatUsd(totals.costUsd)}</td>
      <td className={styles.figure}>{formatDuration(totals.elapsedMs)}</td>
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
          disabled={!outcome}
          onClick={remove}
        >
          <Trash2 size={15} />
        </Button>
      </td>
    </tr>
  );
}
