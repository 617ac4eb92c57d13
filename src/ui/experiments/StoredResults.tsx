import { Link } from "wouter";
import { plural } from "../../run/words.ts";
import { successOfRow } from "../../storage/runs.ts";
import { Badge } from "../kit/Badge.tsx";
import { Button } from "../kit/Button.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Progress } from "../kit/Progress.tsx";
import { Failure, Problem } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import { useIsSimulated } from "../models/model-choice.ts";
import { collectionPath, navigate } from "../routing.ts";
import { useBriefs } from "../runs/use-briefs.ts";
import { continueExperiment, useExperimentJob } from "./experiment-job.ts";
import type { Listed } from "./listed.ts";
import { Outlay } from "./Outlay.tsx";
import { Results } from "./Results.tsx";

export function StoredResults({ experiment }: { experiment: Listed }) {
  const { id, name, record, rows, finished, planned } = experiment;
  const { running, ended } = useExperimentJob();
  const isSimulated = useIsSimulated();
  const { act, error, isPending } = useAction();
  const briefed = useBriefs(rows);
  const trials = briefed.rows.flatMap(({ brief, ...row }) =>
    brief?.trial ? { ...brief.trial, runId: row.id, variant: row.arm ?? "", success: successOfRow(row) } : [],
  );
  const isIncomplete = running?.id !== id && finished.length < planned;
  const collection = rows[0]?.collection;
  const model = rows[0]?.model;
  return (
    <Results record={record} trials={trials} onOpen={navigate}>
      <Cluster>
        <span>{name}</span>
        {model && <Badge>{model.simulated ? "simulated" : model.name}</Badge>}
        {model && !model.billed && <Badge>costs are not billed</Badge>}
        {collection && <Link href={collectionPath("runs", collection)}>The runs</Link>}
        {collection && <Link href={collectionPath("tune", collection)}>Tune on them</Link>}
      </Cluster>
      {running?.id === id && (
        <Progress
          label={`${finished.length} of ${plural(planned, "run")} done`}
          share={finished.length / planned}
          onCancel={() => running.abort.abort()}
        />
      )}
      {isIncomplete && (
        <Cluster>
          <Badge tone="repeat">
            incomplete: {finished.length} of {plural(planned, "run")}
          </Badge>
          {record && !running && (
            <>
              <Button disabled={isPending} onClick={() => act(() => continueExperiment(record))}>
                Continue
              </Button>
              {!isSimulated && <Outlay design={record} model={record.model} />}
            </>
          )}
        </Cluster>
      )}
      {ended?.id === id && <Problem>The experiment ended early. {ended.why}</Problem>}
      <Failure error={error ?? briefed.problem} />
    </Results>
  );
}
