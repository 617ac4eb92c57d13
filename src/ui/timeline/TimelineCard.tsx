import { clsx } from "clsx";
import { Maximize2, Minimize2 } from "lucide-react";
import { useCallback, useEffect, useId, useMemo, useState, type KeyboardEvent } from "react";
import { describe, markersOf } from "../../analysis/describe.ts";
import type { Entry } from "../../analysis/entries.ts";
import { foldRepeats, type Fold } from "../../analysis/folds.ts";
import type { Loop } from "../../analysis/loops/loop.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Hint } from "../kit/Text.tsx";
import { useVirtualRows } from "../kit/use-virtual-rows.ts";
import { useWidth } from "../kit/use-width.ts";
import layout from "../kit/Workspace.module.css";
import { hasNewError } from "./error-line.ts";
import type { Selection, ShownRun } from "./shown-run.ts";
import styles from "./TimelineCard.module.css";
import { TimelineRow } from "./TimelineRow.tsx";

const ROW_HEIGHT = 27;
/** A new error has another line. In a narrow list, so do the markers and the cost. */
const LINE_HEIGHT = 18;
const NARROW_WIDTH = 440;

interface TimelineCardProps {
  shown: ShownRun;
  selection: Selection | undefined;
  /** The loop whose rows are highlighted. */
  openLoop?: Loop;
  /** Entries after this index would not have happened under another policy. */
  whatIfIndex?: number;
  /** The reply that is streaming in. */
  streamed?: string;
  onSelect: (index: number) => void;
}

export function TimelineCard({
  shown,
  selection,
  openLoop,
  whatIfIndex = Infinity,
  streamed,
  onSelect,
}: TimelineCardProps) {
  const [query, setQuery] = useState("");
  const [isTall, setTall] = useState(false);
  const [openFolds, setOpenFolds] = useState<ReadonlySet<number>>(new Set());
  const rows = useMemo(
    () => rowsOf(shown.timeline.entries, query, openFolds, selection),
    [shown, query, openFolds, selection],
  );
  const position = rows.findIndex((row) => row.index === selection);

  const hasCharges = shown.timeline.modelCalls.some(
    ({ outcome }) => outcome?.charge?.usage ?? outcome?.charge?.costUsd,
  );

  const id = useId();
  const [sizer, width] = useWidth();
  const isNarrow = width > 0 && width < NARROW_WIDTH;
  // The rows' heights are worked out again whenever this function changes.
  const getItemKey = useCallback((place: number) => `${rows[place]?.index} ${isNarrow}`, [rows, isNarrow]);
  // One more row is kept in view below the selection, where a stop has its forced answer.
  const [list, virtualizer] = useVirtualRows(rows.length, ROW_HEIGHT, position, {
    scrollPaddingEnd: heightOf(undefined, isNarrow),
    getItemKey,
    estimateSize: (place) => heightOf(rows[place], isNarrow),
  });
  const listHeight = virtualizer.scrollRect?.height;
  const align = openLoop ? "start" : "auto";
  useEffect(() => {
    if (position >= 0 && listHeight) virtualizer.scrollToIndex(position, { align });
  }, [virtualizer, position, listHeight, align, isNarrow]);

  function choose(row: Entry | Fold | undefined) {
    if (row?.type === "fold") setOpenFolds(new Set([...openFolds, row.index]));
    if (row) onSelect(row.index);
  }

  function moveByKey(event: KeyboardEvent) {
    const target = { ArrowDown: position + 1, ArrowUp: position - 1, Home: 0, End: rows.length - 1 }[
      event.key
    ];
    if (target === undefined) return;
    event.preventDefault();
    choose(rows[target]);
  }

  const heightLabel = isTall ? "Show the loop map again" : "Give the timeline the whole height";
  const tools = (
    <div className={styles.tools}>
      <input
        type="search"
        className={styles.find}
        aria-label="Find in the timeline"
        placeholder="Find"
        value={query}
        onChange={({ target }) => setQuery(target.value)}
      />
      <Button look="icon" aria-label={heightLabel} title={heightLabel} onClick={() => setTall(!isTall)}>
        {isTall ? <Minimize2 size={14} /> : <Maximize2 size={14} />}
      </Button>
    </div>
  );

  return (
    <Card title="Timeline" aside={tools} className={clsx(styles.card, isTall && layout.tall)}>
      {query && rows.length === 0 && <Hint>Nothing in this run matches. Try fewer words.</Hint>}
      <div
        ref={list}
        className={styles.list}
        role="listbox"
        tabIndex={0}
        aria-label="Calls and verdicts"
        aria-activedescendant={position >= 0 ? `${id}-${selection}` : undefined}
        onKeyDown={moveByKey}
      >
        <div ref={sizer} style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index: place, start, size }) => {
            const row = rows[place] as Entry | Fold;
            return (
              <TimelineRow
                key={row.index}
                id={`${id}-${row.index}`}
                row={row}
                streamed={streamed}
                hasCharges={hasCharges}
                aria-selected={place === position}
                aria-posinset={place + 1}
                aria-setsize={rows.length}
                data-in-loop={openLoop && row.index >= openLoop.firstIndex && row.index <= openLoop.lastIndex}
                data-narrow={isNarrow}
                data-cut={row.index >= whatIfIndex}
                style={{ top: start, height: size }}
                onClick={() => choose(row)}
              />
            );
          })}
        </div>
      </div>
    </Card>
  );
}

function heightOf(row: Entry | Fold | undefined, isNarrow: boolean): number {
  const hasError = row?.type === "call" && hasNewError(row);
  return ROW_HEIGHT + LINE_HEIGHT * (Number(hasError) + Number(isNarrow));
}

function rowsOf(
  entries: Entry[],
  query: string,
  openFolds: ReadonlySet<number>,
  selection: Selection | undefined,
) {
  const wanted = query.trim().toLowerCase();
  if (wanted) return entries.filter((entry) => searchTextOf(entry).toLowerCase().includes(wanted));
  const hidesSelection = (row: Entry | Fold) =>
    row.type === "fold" && row.entries.some(({ index }) => index === selection);
  return foldRepeats(entries, openFolds).flatMap((row) =>
    row.type === "fold" && hidesSelection(row) ? row.entries : [row],
  );
}

function searchTextOf(entry: Entry): string {
  const result = entry.type === "call" ? entry.result?.text : "";
  return [describe(entry), ...markersOf(entry).map(({ text }) => text), result].join("\n");
}
