/** An experiment on a real model that ships with the app. It is stored only when one of its runs is opened. */
import { useQuery } from "@tanstack/react-query";
import { runTrialOf } from "../../analysis/experiments/trial.ts";
import { parseLoopscopeFile } from "../../formats/import/loopscope-file.ts";
import { Badge } from "../kit/Badge.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Failure } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import { navigate } from "../routing.ts";
import { importExperiment } from "./import-experiment.ts";
import { Results } from "./Results.tsx";

async function loadExample() {
  const response = await fetch(new URL("./example.json", import.meta.url)).catch(() => undefined);
  if (!response?.ok)
    throw new Error("The example could not be downloaded. Check the connection, and try again.");
  const text = await response.text();
  const { runs, experiments } = parseLoopscopeFile(JSON.parse(text));
  const trials = runs.flatMap((run) => (run.experiment && runTrialOf(run)) || []);
  return { text, trials, record: experiments?.[0] };
}

export function Example() {
  const { data, error } = useQuery({ queryKey: ["example"], queryFn: loadExample, staleTime: Infinity });
  const opening = useAction();
  if (!data) return <Failure error={error} />;
  const { text, trials, record } = data;
  async function open(path: string) {
    await importExperiment(new File([text], "example.json"));
    navigate(path);
  }
  return (
    <Results record={record} trials={trials} onOpen={(path) => opening.act(() => open(path))}>
      <Cluster>
        <Badge tone="accent">an example, not your set-up</Badge>
        <span>
          {record?.model.name}, a small real model, kept retrying a failed lookup of an invoice. Each run
          starts at that first failure. Costs are at a typical hosted price.
        </span>
      </Cluster>
      <Failure error={opening.error} />
    </Results>
  );
}
