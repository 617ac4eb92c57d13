/** Finding, ordering and summing up the rows of the run log. */
import { costPerSuccessOf } from "../../analysis/money.ts";
import type { Brief } from "../../analysis/survey.ts";
import { PATTERNS } from "../../engine/guards.ts";
import { guardLabel } from "../../engine/names.ts";
import { isOutsideRun } from "../../run/run.ts";
import { titleOf } from "../../run/title.ts";
import { stopReason } from "../../run/values.ts";
import { REASON_HEADLINES } from "../../run/words.ts";
import type { RunRow } from "../../storage/run-row.ts";
import { successOfRow } from "../../storage/runs.ts";
import { policyName } from "../policy/guard-controls.ts";

/** A worker computes `brief`, the summary of a run's loops and predicted stop, after the row is first shown. */
export type LogRow = RunRow & { brief?: Brief };

/** The guard that stopped it, or that would have. */
export function guardOf({ outcome, brief }: LogRow): string | undefined {
  return outcome?.guard ?? brief?.prediction?.stop?.guard;
}

interface Filter {
  label: string;
  passes: (row: LogRow) => boolean;
}

export const FILTERS: Record<string, Filter> = {
  succeeded: { label: "Succeeded", passes: (row) => successOfRow(row) === true },
  unsuccessful: { label: "Did not succeed", passes: (row) => successOfRow(row) === false },
  unlabelled: { label: "No label", passes: (row) => successOfRow(row) === null },
  repeats: { label: "With wasted calls", passes: ({ brief }) => Boolean(brief?.waste?.calls) },
  ...Object.fromEntries(
    stopReason.options.map((reason): [string, Filter] => [
      reason,
      { label: REASON_HEADLINES[reason], passes: ({ outcome }) => outcome?.reason === reason },
    ]),
  ),
};

/** In an outside run, a total of 0 means that the file does not give the figure. */
function known(row: RunRow, total: number): number | null {
  return total === 0 && isOutsideRun(row) ? null : total;
}

/** What each column is sorted by. */
export const SORT_KEYS = {
  Run: (row) => `${titleOf(row)} ${row.title}`,
  Outcome: (row) =>
    [row.outcome?.reason ?? row.activity?.state, successOfRow(row)?.toString()].filter(Boolean).join(" ") ||
    null,
  Label: (row) => successOfRow(row)?.toString() ?? null,
  Wasted: ({ brief }) => brief?.waste?.calls ?? null,
  "Would stop": ({ brief }) => brief?.prediction?.stop?.name ?? null,
  Calls: ({ totals }) => totals.toolCalls,
  Steps: (row) => known(row, row.totals.steps),
  Refused: ({ totals }) => totals.refusals,
  Tokens: (row) => known(row, row.totals.inputTokens + row.totals.outputTokens),
  Cost: ({ totals }) => totals.costUsd,
  Time: (row) => known(row, row.totals.elapsedMs),
  Model: ({ model }) => (model && model.name !== "unknown" ? model.name : null),
  Policy: ({ settings, arm }) => arm ?? (settings && policyName(settings)),
  Started: ({ startedAt }) => startedAt,
} satisfies Record<string, (row: LogRow) => string | number | null>;

export type Column = keyof typeof SORT_KEYS;
const COLUMNS = Object.keys(SORT_KEYS) as Column[];
const USUAL = new Set<Column>(["Run", "Outcome", "Wasted", "Calls", "Cost"]);

/** Hides each column that is empty for every run. */
export function columnsFor(rows: readonly LogRow[], { sort, showsAllColumns }: ListView): Column[] {
  const nothing = (column: Column) => (column === "Refused" ? 0 : null);
  return COLUMNS.filter(
    (column) =>
      column === "Outcome" ||
      ((USUAL.has(column) || showsAllColumns || column === sort?.by) &&
        rows.some((row) => SORT_KEYS[column](row) !== nothing(column))),
  );
}

export interface ListView {
  collection: string | null;
  search: string;
  filter: string | null;
  guard: string | null;
  /** A kind of loop, or "any". */
  loop: string | null;
  showsAllColumns: boolean;
  sort: { by: Column; isDescending: boolean } | null;
}

export function viewOf(params: URLSearchParams): ListView {
  const collection = params.get("collection");
  // In a collection, the runs that waste most come first. Released links call that column "Repeats".
  const sort = params.get("sort")?.replace("Repeats", "Wasted") ?? (collection === null ? "" : "-Wasted");
  const by = COLUMNS.find((column) => column === sort.replace(/^-/, ""));
  return {
    collection,
    search: params.get("search") ?? "",
    filter: Object.keys(FILTERS).find((name) => name === params.get("filter")) ?? null,
    guard: params.get("guard"),
    loop: ["any", ...PATTERNS.keys()].find((name) => name === params.get("loop")) ?? null,
    showsAllColumns: params.get("columns") === "all",
    sort: by ? { by, isDescending: sort.startsWith("-") } : null,
  };
}

export function collectionsOf(rows: readonly RunRow[]): string[] {
  return [...new Set(rows.flatMap(({ collection }) => collection ?? []))];
}

const { compare } = new Intl.Collator(undefined, { numeric: true });

export function rowsIn(
  all: readonly LogRow[],
  { collection, search, filter, guard, loop, sort }: ListView,
): LogRow[] {
  const terms = termsIn(search);
  const rows = all.filter(
    (row) =>
      (collection === null || row.collection === collection) &&
      (filter === null || FILTERS[filter]?.passes(row)) &&
      (guard === null || guardOf(row) === guard) &&
      (loop === null || row.brief?.kinds.some((kind) => loop === "any" || kind === loop)) &&
      terms.every((term) => term.test(searchTextOf(row))),
  );
  if (!sort) return rows;
  const keyed = rows.map((row) => ({ row, key: SORT_KEYS[sort.by](row) }));
  return keyed
    .toSorted(({ key: a }, { key: b }) => {
      if (a === null || b === null) return Number(a === null) - Number(b === null);
      return (typeof a === "number" ? a - Number(b) : compare(a, String(b))) * (sort.isDescending ? -1 : 1);
    })
    .map(({ row }) => row);
}

/** A word may be part of a longer one. Words in quotes stand together and whole, so "limit 1" does not find "limit 10". */
function termsIn(search: string): RegExp[] {
  const escaped = (text: string) =>
    text
      .trim()
      .replace(/[^\p{L}\p{N}\s]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`)
      .replace(/\s+/g, "\\s+");
  return [...search.matchAll(/["“]([^"“”]+)["”]|[^\s"“”]+/g)].map(
    ([word, phrase]) =>
      new RegExp(phrase ? `(?<![\\p{L}\\p{N}])${escaped(phrase)}(?![\\p{L}\\p{N}])` : escaped(word), "iu"),
  );
}

function searchTextOf(row: LogRow): string {
  const { title, id, source, model, agent, collection } = row;
  const guard = guardOf(row);
  return [
    title,
    titleOf(row),
    id,
    source?.id,
    source?.file,
    source?.format,
    model?.name,
    agent,
    guard,
    guard && guardLabel(guard),
    collection,
    SORT_KEYS.Policy(row),
    row.brief?.searchText,
    row.activity?.error,
  ].join("\n");
}

export function summaryOf(rows: readonly RunRow[]) {
  return costPerSuccessOf(
    rows.map((row) => ({
      id: row.id,
      resumes: row.isResumed ? row.parentRunId : null,
      success: successOfRow(row),
      costUsd: row.totals.costUsd,
    })),
  );
}
