import { useMutation } from "@tanstack/react-query";
import { Link, useSearchParams } from "wouter";
import { parseLabels } from "../../formats/labels.ts";
import { decodeText } from "../../formats/text.ts";
import type { RunRow } from "../../storage/database.ts";
import { deleteRuns, labelRuns } from "../../storage/runs.ts";
import { plural } from "../../trace/words.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Select } from "../kit/Controls.tsx";
import { Empty } from "../kit/Empty.tsx";
import { FileButton } from "../kit/FileButton.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Hint, Problem } from "../kit/Text.tsx";
import { refreshRunList, useRunList } from "../queries.ts";
import { navigate } from "../routing.ts";
import { CollectionSummary } from "./CollectionSummary.tsx";
import { ImportCard } from "./import/ImportCard.tsx";
import styles from "./Runs.module.css";
import { RunTable } from "./RunTable.tsx";

export default function Runs() {
  const { data: all, error } = useRunList();
  const [params, setParams] = useSearchParams();
  const action = useMutation({ mutationFn: (act: () => Promise<void>) => act(), onSuccess: refreshRunList });
  const problem = error ?? action.error;

  const collections = [...new Set(all?.flatMap(({ imported }) => imported?.collection ?? []))];
  const collection = collections.find((name) => name === params.get("collection"));
  const rows =
    collection === undefined
      ? all
      : all?.filter((row) => row.imported?.collection === collection).toSorted(worstFirst);
  const showCollection = (name: string) =>
    location.hash.startsWith("#/runs") && setParams(name ? { collection: name } : {});

  async function loadLabels(file: File) {
    const labels = parseLabels(decodeText(new Uint8Array(await file.arrayBuffer())));
    const matched = (rows ?? []).flatMap(({ id, source }) => {
      const label = labels.get(source?.id ?? id);
      return label === undefined ? [] : [[id, label] as const];
    });
    if (matched.length === 0) throw new Error(`No id in ${file.name} is the id of a run in this collection.`);
    await labelRuns(new Map(matched));
  }

  function removeCollection() {
    const ids = rows?.map(({ id }) => id) ?? [];
    if (confirm(`Delete the ${plural(ids.length, "run")} of "${collection}"? This cannot be undone.`))
      action.mutate(() => deleteRuns(ids));
  }

  return (
    <div className={styles.screen}>
      <ImportCard onImported={showCollection} />
      <Card
        title="Runs"
        aside={rows && `${plural(rows.length, "run")}, stored in this browser`}
        className={styles.card}
      >
        {problem && <Problem>{problem.message}</Problem>}
        {collections.length > 0 && (
          <Cluster>
            <Select aria-label="Collection" value={collection ?? ""} onChange={showCollection}>
              <option value="">All runs</option>
              {collections.map((name) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </Select>
            {collection && (
              <Button onClick={() => navigate(`/tune?${new URLSearchParams({ collection })}`)}>
                Tune on these
              </Button>
            )}
            {collection && (
              <FileButton
                title="A CSV with the columns id and success"
                onFiles={([file]) => action.mutate(() => loadLabels(file))}
              >
                Load labels
              </FileButton>
            )}
            {collection && <Button onClick={removeCollection}>Delete collection</Button>}
            {collection && <Hint>The runs with the most repeats come first.</Hint>}
          </Cluster>
        )}
        {collection && rows && <CollectionSummary rows={rows} />}
        {rows?.length === 0 && (
          <Empty title="No runs yet">
            <p>Every run is saved here as it goes, beside the traces that you open.</p>
            <Link href="/playground">Start one in the Playground</Link>
          </Empty>
        )}
        {rows && rows.length > 0 && <RunTable key={collection} rows={rows} onAct={action.mutate} />}
      </Card>
    </div>
  );
}

function worstFirst(a: RunRow, b: RunRow): number {
  return (b.imported?.repeats.calls ?? 0) - (a.imported?.repeats.calls ?? 0);
}
