import type { ComponentProps } from "react";
import { chargesOf, describe, markersOf } from "../../analysis/describe.ts";
import { DIAMOND, toolShape } from "../../analysis/drawing/shapes.ts";
import type { Entry } from "../../analysis/entries.ts";
import type { Fold } from "../../analysis/folds.ts";
import { clip, nameCalls } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Glyph } from "../kit/Drawing.tsx";
import { errorLineOf, hasNewError } from "./error-line.ts";
import styles from "./TimelineRow.module.css";

interface TimelineRowProps extends ComponentProps<"div"> {
  row: Entry | Fold;
  streamed: string | undefined;
  /** Where a run records no tokens and no cost, their columns give way. */
  hasCharges: boolean;
}

export function TimelineRow({ row, streamed, hasCharges, ...props }: TimelineRowProps) {
  const error = row.type === "call" && hasNewError(row) ? errorLineOf(row) : undefined;
  return (
    <div role="option" aria-selected={false} className={styles.row} data-tone={toneOf(row)} {...props}>
      {row.type === "fold" ? <FoldCells fold={row} /> : <EntryCells entry={row} streamed={streamed} />}
      {hasCharges && <Charges entries={row.type === "fold" ? row.entries : [row]} />}
      {error && (
        <code className={styles.error} title={error}>
          {error}
        </code>
      )}
    </div>
  );
}

function toneOf(row: Entry | Fold): "reflection" | "stop" | undefined {
  if (row.type !== "model") return row.type === "stop" ? "stop" : undefined;
  if (row.request.purpose === "forced-answer" || row.outcome?.type === "model-failed") return "stop";
  return row.request.purpose === "reflection" ? "reflection" : undefined;
}

function EntryCells({ entry, streamed }: { entry: Entry; streamed: string | undefined }) {
  const isStreaming = entry.type === "model" && !entry.outcome && streamed;
  const line = isStreaming ? streamed.slice(-120) : describe(entry);
  const tool = entry.type === "call" ? clip(entry.request.tool, 60) : "";
  return (
    <>
      <span className={styles.number}>
        {entry.type === "call" && entry.request.call}
        {entry.type === "stop" && <Glyph d={toolShape(1)} />}
        {toneOf(entry) === "reflection" && <Glyph d={DIAMOND} />}
      </span>
      <span className={styles.line} title={line}>
        {tool ? (
          <code>
            <b>{tool}</b>
            {line.slice(tool.length)}
          </code>
        ) : (
          line
        )}
      </span>
      {markersOf(entry).map(({ text, tone }) => (
        <Badge key={text} tone={tone}>
          {text}
        </Badge>
      ))}
    </>
  );
}

function FoldCells({ fold }: { fold: Fold }) {
  const calls = fold.entries.flatMap((entry) => (entry.type === "call" ? [entry.request.call] : []));
  return (
    <>
      <span className={styles.number}>⋯</span>
      <span className={styles.line}>{nameCalls(calls)} go on in the same way. Show them</span>
      <Badge tone="repeat">{calls.length} more</Badge>
    </>
  );
}

function Charges({ entries }: { entries: Entry[] }) {
  const { tokens, cost } = chargesOf(entries);
  return (
    <>
      <span className={styles.tokens}>{tokens && `${tokens} tok`}</span>
      <span className={styles.cost}>{cost}</span>
    </>
  );
}
