/** The address has `experiment=ID` for a stored experiment, or `run=ID&call=N` for a new one that starts in a stored run. */
import { Link, useSearchParams } from "wouter";
import { ExportButton } from "../export/ExportButton.tsx";
import { DialogButton } from "../kit/Dialog.tsx";
import { Empty } from "../kit/Empty.tsx";
import { Contained } from "../kit/later.tsx";
import { Column, Sidebar } from "../kit/Layout.tsx";
import { Failure } from "../kit/Text.tsx";
import { PlaygroundTabs } from "../playground/PlaygroundTabs.tsx";
import { experimentPath } from "../routing.ts";
import { ChangesCard } from "./ChangesCard.tsx";
import { DesignColumn } from "./DesignColumn.tsx";
import { EarlierExperiments } from "./EarlierExperiments.tsx";
import { Example } from "./Example.tsx";
import { useExperimentJob } from "./experiment-job.ts";
import styles from "./Experiments.module.css";
import { useExperiments } from "./listed.ts";
import { RunsCard } from "./RunsCard.tsx";
import { StoredResults } from "./StoredResults.tsx";
import { useDesign, type Designing } from "./use-design.ts";

export function Experiments() {
  const [params] = useSearchParams();
  const { experiments, error } = useExperiments();
  const runningId = useExperimentJob(({ running }) => running?.id);
  const asked = params.get("experiment") ?? params.get("collection");
  const opened = experiments?.find(({ id, name }) => asked === id || asked === name);
  const { designing, error: startError } = useDesign(opened?.record);
  const isInRun = params.has("run");
  const shown = asked === null && !isInRun && !params.has("example") ? experiments?.[0] : opened;

  function main() {
    if (isInRun) return designing && <Preview {...designing} />;
    if (shown) return <StoredResults key={shown.id} experiment={shown} />;
    if (asked === null) return (experiments ?? error) && <Example />;
    return (
      experiments && (
        <Empty title="This experiment is not stored in this browser">
          Import it under “Earlier experiments”.
        </Empty>
      )
    );
  }

  return (
    <Sidebar>
      <Column>
        <PlaygroundTabs />
        <Failure error={startError} />
        {designing && (experiments ?? error) && (
          <fieldset disabled={runningId !== undefined}>
            <Column>
              <Contained resetKey={params.toString()}>
                <DesignColumn {...designing} isFixed={isInRun || opened?.record !== undefined} />
                {!isInRun && <RunsCard {...designing} />}
              </Contained>
            </Column>
          </fieldset>
        )}
      </Column>
      <div className={styles.main} data-leads={opened !== undefined}>
        <div className={styles.toolbar}>
          {runningId && runningId !== shown?.id && (
            <Link href={experimentPath(runningId)}>An experiment is running</Link>
          )}
          <DialogButton
            dialogTitle="Earlier experiments"
            content={(close) => <EarlierExperiments experiments={experiments ?? []} onLeave={close} />}
          >
            Earlier experiments
          </DialogButton>
          {shown && (
            <ExportButton
              runs={shown.rows.map(({ id }) => id)}
              experiment={shown.record}
              fileName="loopscope-experiment"
            />
          )}
        </div>
        <Failure error={error} />
        <Contained resetKey={params.toString()}>{main()}</Contained>
      </div>
    </Sidebar>
  );
}

function Preview(designing: Designing) {
  const { design } = designing;
  const [, ...variants] = design.variants;
  return (
    <>
      <section className={styles.verdict}>
        <h2>{variants.length > 0 ? "Does this change help?" : "Run it again from here"}</h2>
        <p>
          {variants.length > 0
            ? "Press Start to run the agent from this point, several times with the change and without. Choose a variant to edit it."
            : "Press Start to see what the agent does from this point. Add a variant to test a change."}
        </p>
      </section>
      {variants.map((variant, place) => (
        <ChangesCard key={variant.name} design={design} variant={variant} place={place + 1} />
      ))}
      <RunsCard {...designing} />
    </>
  );
}
