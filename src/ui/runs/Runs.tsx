import { useMemo } from "react";
import { Link, useSearchParams } from "wouter";
import { create } from "zustand";
import { formatPercent, plural } from "../../run/words.ts";
import { Card } from "../kit/Card.tsx";
import { Empty } from "../kit/Empty.tsx";
import { Column, Sidebar } from "../kit/Layout.tsx";
import { Failure } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import { useRunList } from "../queries.ts";
import { collectionPath, navigate } from "../routing.ts";
import { CollectionSummary } from "./CollectionSummary.tsx";
import { Filters } from "./Filters.tsx";
import { ImportCard } from "./import/ImportCard.tsx";
import { LabelsCard } from "./LabelsCard.tsx";
import { AboutRealRuns, REAL_RUNS, RealRunsButton } from "./RealRuns.tsx";
import { collectionsOf, columnsFor, rowsIn, viewOf } from "./run-log.ts";
import { RunTable } from "./RunTable.tsx";
import { SelectionBar } from "./SelectionBar.tsx";
import { Summary } from "./Summary.tsx";
import { deleteWithUndo, editWithUndo } from "./undoable.ts";
import { useBriefs } from "./use-briefs.ts";

const LABEL_KEYS: Record<string, boolean | undefined> = { s: true, f: false, u: undefined };

/** Kept outside the screen, so that Back from a comparison finds the same runs ticked. */
const useTicked = create<{ ticked: ReadonlySet<string> }>(() => ({ ticked: new Set() }));

function showImport(collection: string | null): void {
  if (location.hash.startsWith("#/runs")) navigate(collectionPath("runs", collection));
}

export function Runs() {
  const { data: all, error } = useRunList();
  const [params, setParams] = useSearchParams();
  const { act, error: actionError } = useAction();
  const { ticked } = useTicked();

  const collections = useMemo(() => collectionsOf(all ?? []), [all]);
  const view = useMemo(() => {
    const asked = viewOf(params);
    return { ...asked, collection: collections.find((name) => name === asked.collection) ?? null };
  }, [params, collections]);
  const { collection } = view;
  const listed = useMemo(
    () => all?.filter((row) => collection === null || row.collection === collection) ?? [],
    [all, collection],
  );
  const { rows: inCollection, share, problem: briefsProblem } = useBriefs(listed);
  const rows = useMemo(() => rowsIn(inCollection, view), [inCollection, view]);
  const columns = useMemo(() => columnsFor(inCollection), [inCollection]);
  // Nothing is done to a run that a filter has hidden.
  const selected = rows.filter(({ id }) => ticked.has(id));
  const selectedIds = selected.map(({ id }) => id);
  const problem = error ?? actionError ?? briefsProblem;

  const finding = share < 1 ? `Still finding loops, ${formatPercent(share)} done · ` : "";

  function setParam(name: string, value: string) {
    const others = [...params].filter(([key]) => key !== name);
    setParams(value ? [...others, [name, value]] : others, { replace: name === "search" });
  }

  function select(ids: string[], isSelected: boolean) {
    const changed = new Set(ids);
    const kept = selectedIds.filter((id) => !changed.has(id));
    useTicked.setState({ ticked: new Set(isSelected ? [...kept, ...ids] : kept) });
  }

  function takeKey(key: string, focusedId: string): boolean {
    const meant = selected.length > 0 ? selected : rows.filter(({ id }) => id === focusedId);
    if (key === "delete") act(() => deleteWithUndo(meant.map(({ id }) => id)));
    else if (key in LABEL_KEYS) act(() => editWithUndo(meant, "label", LABEL_KEYS[key]));
    else return false;
    return true;
  }

  return (
    <Sidebar>
      <Column>
        <ImportCard onImported={showImport} />
        {collection === REAL_RUNS && <AboutRealRuns />}
        {collection !== null && <CollectionSummary rows={rows} />}
        {rows.length > 0 && <LabelsCard rows={rows} />}
      </Column>
      <Card title="Runs" aside={all && `${finding}${plural(rows.length, "run")}, stored in this browser`}>
        <Failure error={problem} />
        {all && all.length > 0 && (
          <>
            <Filters view={view} rows={inCollection} collections={collections} onChange={setParam} />
            <Summary rows={rows} />
            <SelectionBar
              rows={selected}
              collections={collections}
              act={act}
              onDelete={() => act(() => deleteWithUndo(selectedIds))}
            />
          </>
        )}
        {rows.length > 0 && (
          <RunTable
            key={collection}
            rows={rows}
            columns={columns}
            sort={view.sort}
            selected={new Set(selectedIds)}
            onSort={(sort) => setParam("sort", sort)}
            onSelect={select}
            onKey={takeKey}
          />
        )}
        {all && rows.length === 0 && <NoRows isFiltered={all.length > 0} />}
      </Card>
    </Sidebar>
  );
}

function NoRows({ isFiltered }: { isFiltered: boolean }) {
  return isFiltered ? (
    <Empty title="No run matches">
      <Link href="/runs">Show all runs</Link>
    </Empty>
  ) : (
    <Empty title="No runs yet">
      <p>Every run is saved here as it goes, beside the traces that you open.</p>
      <Link href="/playground">Start one in the Playground</Link>
      <RealRunsButton />
    </Empty>
  );
}
