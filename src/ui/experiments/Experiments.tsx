import { useMemo } from "react";
import { useSearchParams } from "wouter";
import { experimentName } from "../../analysis/experiment.ts";
import { Card } from "../kit/Card.tsx";
import { Options, Select } from "../kit/Controls.tsx";
import { Empty } from "../kit/Empty.tsx";
import { explain } from "../kit/explain.ts";
import { Column, Sidebar } from "../kit/Layout.tsx";
import { Progress } from "../kit/Progress.tsx";
import { Problem } from "../kit/Text.tsx";
import { ModelCard } from "../models/ModelCard.tsx";
import { changeDraft, useDraft } from "../playground/draft.ts";
import { PlaygroundTabs } from "../playground/PlaygroundTabs.tsx";
import { ScenarioCard } from "../playground/ScenarioCard.tsx";
import { useRunList } from "../queries.ts";
import { Design } from "./Design.tsx";
import { runExperiment, useExperimentJob, type Arm } from "./experiment-job.ts";
import { Results } from "./Results.tsx";

export function Experiments() {
  const { data: all = [], error } = useRunList();
  const [params, setParams] = useSearchParams();
  const { running, problem = error && explain(error) } = useExperimentJob();
  const seed = useDraft((draft) => draft.seed);

  const names = [...new Set(all.flatMap(({ arm, collection }) => (arm && collection) || []))];
  const collection = params.get("collection") ?? names[0];
  const rows = useMemo(
    () => all.filter((row) => row.arm && row.collection === collection).toReversed(),
    [all, collection],
  );

  function start(arms: Arm[], repeats: number) {
    const draft = useDraft.getState();
    const name = experimentName(draft.scenario.title, new Date(), names);
    setParams({ collection: name });
    void runExperiment(draft, arms, repeats, name);
  }

  return (
    <Sidebar>
      <fieldset disabled={running !== undefined}>
        <Column>
          <PlaygroundTabs />
          <ScenarioCard onChoose={(scenario) => changeDraft({ scenario })} />
          <ModelCard seed={seed} onSeed={(to) => changeDraft({ seed: to })} />
          <Design onStart={start} />
        </Column>
      </fieldset>
      <Column>
        {running && (
          <Card title="Running">
            <Progress
              label={`Run ${running.done + 1} of ${running.total}`}
              share={running.done / running.total}
              onCancel={() => running.abort.abort()}
            />
          </Card>
        )}
        {problem && <Problem>The experiment stopped: {problem}</Problem>}
        {names.length > 1 && (
          <Select
            aria-label="Experiment to show"
            value={collection ?? ""}
            onChange={(to) => setParams({ collection: to })}
          >
            <Options of={names} />
          </Select>
        )}
        {collection && rows.length > 0 && (
          <Results collection={collection} rows={rows} isRunning={running?.collection === collection} />
        )}
        {rows.length === 0 && !running && (
          <Empty title="One run is an anecdote">
            <p>
              Run a scenario several times under each policy, or each value of one setting. Then see how often
              it succeeded or looped, and at what cost. Choose what to vary, and press Start.
            </p>
          </Empty>
        )}
      </Column>
    </Sidebar>
  );
}
