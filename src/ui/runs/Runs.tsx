import { useMemo } from "react";
import { Link, useSearchParams } from "wouter";
import { create } from "zustand";
import { formatPercent, plural } from "../../run/words.ts";
import { Card } from "../kit/Card.tsx";
import { DialogButton } from "../kit/Dialog.tsx";
import { Empty } from "../kit/Empty.tsx";
import { Column, Page } from "../kit/Layout.tsx";
import { Failure } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import { useRunList } from "../queries.ts";
import { collectionPath, setParam } from "../routing.ts";
import { CollectionSummary } from "./CollectionSummary.tsx";
import { Filters } from "./Filters.tsx";
import { AddRuns } from "./import/AddRuns.tsx";
import { ImportReport } from "./import/ImportReport.tsx";
import { LabelsForm } from "./LabelsForm.tsx";
import { AboutRealRuns, REAL_RUNS } from "./RealRuns.tsx";
import { collectionsOf, columnsFor, rowsIn, viewOf } from "./run-log.ts";
import { RunTable } from "./RunTable.tsx";
import { SelectionBar } from "./SelectionBar.tsx";
import { deleteWithUndo, editWithUndo } from "./undoable.ts";
import { useBriefs } from "./use-briefs.ts";

const LABEL_KEYS: Record<string, boolean | undefined> = { s: true, f: false, u: undefined };

/** Kept outside the screen, so that Back from a comparison finds the same runs ticked. */
const useTicked = create<{ ticked: ReadonlySet<string> }>(() => ({ ticked: new Set() }));

export function Runs() {
  const { data: all, error } = useRunList();
  const [params] = useSearchParams();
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
  const columns = useMemo(() => columnsFor(inCollection, view), [inCollection, view]);
  const selected = inCollection.filter(({ id }) => ticked.has(id));
  const selectedIds = selected.map(({ id }) => id);
  const problem = error ?? actionError ?? briefsProblem;
  const isSurveyed = share === 1 && inCollection.some(({ brief }) => brief);
  const settled = useMemo(() => listed.filter(({ state }) => state !== "running"), [listed]);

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

  if (all?.length === 0)
    return (
      <Page>
        <Card title="Open your traces">
          <p>
            No runs yet. Open your own agent's traces to see where it loops. Runs from the Playground are kept
            here too.
          </p>
          <AddRuns />
        </Card>
        <ImportReport />
      </Page>
    );
  return (
    <Column>
      <ImportReport />
      {collection === REAL_RUNS && <AboutRealRuns />}
      {isSurveyed && (
        <CollectionSummary key={collection} listed={settled} rows={inCollection} collection={collection} />
      )}
      <Card
        title="Runs"
        aside={
          all &&
          `${share < 1 ? `Still finding loops, ${formatPercent(share)} done · ` : ""}${plural(rows.length, "run")}`
        }
      >
        <Failure error={problem} />
        {all && (
          <Filters view={view} rows={inCollection}>
            <DialogButton dialogTitle="Labels" content={() => <LabelsForm rows={rows} />}>
              Labels…
            </DialogButton>
          </Filters>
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
        {all && rows.length === 0 && (
          <Empty title="No run matches">
            <Link href={collectionPath("runs", collection)}>Show all runs</Link>
          </Empty>
        )}
        {selected.length > 0 && (
          <SelectionBar
            rows={selected}
            hidden={selected.length - rows.filter(({ id }) => ticked.has(id)).length}
            collections={collections}
            act={act}
            onClear={() => select(selectedIds, false)}
            onDelete={() => act(() => deleteWithUndo(selectedIds))}
          />
        )}
      </Card>
    </Column>
  );
}
