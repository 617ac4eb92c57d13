import { Link } from "wouter";
import { plural } from "../../run/words.ts";
import { deleteExperiment, saveExperiment } from "../../storage/experiments.ts";
import { deleteUndoably } from "../../storage/trash.ts";
import { Button } from "../kit/Button.tsx";
import { FileButton } from "../kit/FileButton.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Table } from "../kit/Table.tsx";
import { Failure, Hint } from "../kit/Text.tsx";
import { offerUndo } from "../kit/undo.ts";
import { useAction } from "../kit/use-action.ts";
import { experimentPath, navigate } from "../routing.ts";
import { useExperimentJob } from "./experiment-job.ts";
import { importExperiment } from "./import-experiment.ts";
import type { Listed } from "./listed.ts";

export function EarlierExperiments({ experiments, onLeave }: { experiments: Listed[]; onLeave: () => void }) {
  const { act, error, isPending } = useAction(onLeave);
  const runningId = useExperimentJob(({ running }) => running?.id);
  const open = async (file: File) => navigate(experimentPath(await importExperiment(file)));
  return (
    <>
      {experiments.length === 0 && <Hint>None is stored in this browser yet.</Hint>}
      <Table label="Experiments">
        <tbody>
          {experiments.map((one) => (
            <tr key={one.id}>
              <td>
                <Link href={experimentPath(one.id)} onClick={onLeave}>
                  {one.name}
                </Link>
              </td>
              <td data-figure>{plural(one.finished.length, "run")}</td>
              <td data-figure>
                <Button
                  look="link"
                  disabled={one.id === runningId}
                  aria-label={`Delete ${one.name}`}
                  onClick={() => act(() => remove(one))}
                >
                  Delete
                </Button>
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
      <Cluster>
        <FileButton disabled={isPending} onFiles={([file]) => act(() => open(file))}>
          Import an experiment
        </FileButton>
        <Link href="/experiments?example=1" onClick={onLeave}>
          See the example
        </Link>
      </Cluster>
      <Failure error={error} />
    </>
  );
}

async function remove({ id, name, record, rows }: Listed): Promise<void> {
  const { ids, restore, purge } = await deleteUndoably(rows.map((row) => row.id));
  await deleteExperiment(id);
  offerUndo({
    text: `“${name}” and its ${plural(ids.length, "run")} deleted.`,
    undo: () => Promise.all([record && saveExperiment(record), ids.length > 0 ? restore() : purge()]),
    free: purge,
  });
  navigate("/experiments");
}
