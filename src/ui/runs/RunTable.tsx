import { Fragment, memo, useCallback, useState, type KeyboardEvent, type ReactNode } from "react";
import { Link } from "wouter";
import { titleOf } from "../../run/title.ts";
import { clip, formatDuration, formatTokenTotal, formatUsd, plural } from "../../run/words.ts";
import { successOfRow } from "../../storage/runs.ts";
import { Table } from "../kit/Table.tsx";
import { useVirtualRows } from "../kit/use-virtual-rows.ts";
import { runPath } from "../routing.ts";
import { Label } from "../timeline/Label.tsx";
import { LoopCell, OutcomeCell, PredictionCell } from "./OutcomeCell.tsx";
import { SORT_KEYS, type Column, type LogRow, type ListView } from "./run-log.ts";
import styles from "./Runs.module.css";

/** A guess, until a row has been measured. */
const ROW_HEIGHT = 46;
const when = new Intl.DateTimeFormat(undefined, { dateStyle: "short", timeStyle: "short" });

const FIGURES = {
  Steps: String,
  Calls: String,
  Refused: String,
  Tokens: (tokens, row) => formatTokenTotal(tokens, row.uncountedCalls),
  Cost: formatUsd,
  Time: formatDuration,
} satisfies Partial<Record<Column, (figure: number, row: LogRow) => string>>;

/** Addresses name a column by its key. */
const HEADINGS: Partial<Record<Column, string>> = { Run: "Task", Outcome: "State", Wasted: "Loop" };

interface RunTableProps {
  rows: LogRow[];
  columns: Column[];
  sort: ListView["sort"];
  selected: ReadonlySet<string>;
  onSort: (sort: string) => void;
  onSelect: (ids: string[], isSelected: boolean) => void;
  /** Handles a key pressed on a run's row, and returns whether it was a shortcut. */
  onKey: (key: string, id: string) => boolean;
}

export function RunTable({ rows, columns, sort, selected, onSort, onSelect, onKey }: RunTableProps) {
  const [focusedId, setFocusedId] = useState<string>();
  const focused = rows.findIndex(({ id }) => id === focusedId);
  const getItemKey = useCallback((place: number) => rows[place]?.id ?? place, [rows]);
  const [frame, virtualizer] = useVirtualRows(rows.length, ROW_HEIGHT, focused, { getItemKey });
  const items = virtualizer.getVirtualItems();
  const ids = rows.filter(isSettled).map(({ id }) => id);

  function takeKey(event: KeyboardEvent<HTMLInputElement>, id: string) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const boxes = [
      ...(event.currentTarget.closest("tbody")?.querySelectorAll<HTMLElement>("input:enabled") ?? []),
    ];
    const isActed = onKey(event.key.toLowerCase(), id);
    // Marking one run moves on to the next, so that a list can be labelled with one finger.
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key] ?? (isActed && selected.size === 0 ? 1 : 0);
    if (isActed || move !== 0) event.preventDefault();
    boxes[boxes.indexOf(event.currentTarget) + move]?.focus();
  }

  function sortFromTop(by: string) {
    virtualizer.scrollToOffset(0);
    onSort(by);
  }

  return (
    <Table label="Run log" frameRef={frame} aria-rowcount={rows.length + 1}>
      <thead>
        <tr aria-rowindex={1}>
          <th>
            <input
              type="checkbox"
              aria-label={`Select all ${plural(ids.length, "run")}`}
              checked={ids.length > 0 && ids.every((id) => selected.has(id))}
              onChange={({ target }) => onSelect(ids, target.checked)}
            />
          </th>
          {columns.map((column) => (
            <Heading key={column} column={column} sort={sort} onSort={sortFromTop} />
          ))}
        </tr>
      </thead>
      <tbody className={styles.rows}>
        {items.map(({ index, start }, place) => {
          const row = rows[index] as LogRow;
          return (
            <Fragment key={row.id}>
              <Gap height={start - (items[place - 1]?.end ?? 0)} />
              <tr
                ref={virtualizer.measureElement}
                data-index={index}
                aria-rowindex={index + 2}
                data-selected={selected.has(row.id)}
                onFocus={() => setFocusedId(row.id)}
              >
                <td>
                  <input
                    type="checkbox"
                    aria-label={`Select ${row.title}`}
                    title={titleOf(row)}
                    disabled={!isSettled(row)}
                    checked={selected.has(row.id)}
                    onChange={({ target }) => onSelect([row.id], target.checked)}
                    onKeyDown={(event) => takeKey(event, row.id)}
                  />
                </td>
                <Cells row={row} columns={columns} />
              </tr>
            </Fragment>
          );
        })}
        <Gap height={virtualizer.getTotalSize() - (items.at(-1)?.end ?? 0)} />
      </tbody>
    </Table>
  );
}

/** Takes the room of rows that are not rendered. */
function Gap({ height }: { height: number }) {
  return height > 0 && <tr aria-hidden style={{ height }} />;
}

/** A run that a tab is still writing would come back if it were deleted. */
function isSettled({ state }: LogRow): boolean {
  return state !== "running";
}

function Heading({ column, sort, onSort }: { column: Column } & Pick<RunTableProps, "sort" | "onSort">) {
  const isFigure = column in FIGURES;
  const order = sort?.by === column ? (sort.isDescending ? "descending" : "ascending") : undefined;
  const nextIsDescending = order
    ? order === "ascending"
    : isFigure || column === "Started" || column === "Wasted";
  return (
    <th aria-sort={order} data-figure={isFigure || undefined}>
      <button
        type="button"
        className={styles.sort}
        onClick={() => onSort(`${nextIsDescending ? "-" : ""}${column}`)}
      >
        {HEADINGS[column] ?? column}
        <span aria-hidden>{order && (order === "ascending" ? " ↑" : " ↓")}</span>
      </button>
    </th>
  );
}

const Cells = memo(function Cells({ row, columns }: { row: LogRow; columns: Column[] }) {
  return columns.map((column) => <Cell key={column} row={row} column={column} columns={columns} />);
});

function Cell({ row, column, columns }: { row: LogRow; column: Column; columns: Column[] }): ReactNode {
  switch (column) {
    case "Run":
      return <TitleCell row={row} />;
    case "Outcome":
      return <OutcomeCell row={row} showsLabel={!columns.includes("Label")} />;
    case "Wasted":
      return <LoopCell row={row} />;
    case "Would stop":
      return <PredictionCell row={row} />;
    case "Label":
      return (
        <td>
          <Label success={successOfRow(row)} />
        </td>
      );
    case "Model":
    case "Policy": {
      const name = SORT_KEYS[column](row) ?? "";
      return (
        <td className={styles.aside} title={name}>
          {column === "Model" ? clip(name, 26) : name}
        </td>
      );
    }
    case "Started":
      return <td className={styles.aside}>{row.startedAt && when.format(new Date(row.startedAt))}</td>;
    default: {
      const figure = SORT_KEYS[column](row);
      const words = figure === null ? null : FIGURES[column](figure, row);
      const about = column === "Cost" && row.source?.hasEstimatedCost && words?.startsWith("$") ? "~" : "";
      return <td data-figure>{words === null ? <small>unknown</small> : about + words}</td>;
    }
  }
}

/** Many runs may share a task, so a run that is listed by its task also shows its id underneath. */
function TitleCell({ row }: { row: LogRow }) {
  const title = titleOf(row);
  const origin = row.source && `${row.source.format}, from ${row.source.file}`;
  return (
    <td className={styles.title}>
      <Link href={runPath(row.id)}>
        <span title={title}>{title}</span>
        {title !== row.title && <small title={`${row.title}: ${origin}`}> {row.title}</small>}
      </Link>
      {row.settings && (
        <small>
          {SORT_KEYS.Policy(row)}
          {row.parentRunId && ", resumed or forked"}
        </small>
      )}
    </td>
  );
}
