import { useQueries } from "@tanstack/react-query";
import { Link, Redirect, useSearch } from "wouter";
import { isOutsideRun, isRunning } from "../../run/run.ts";
import { Card } from "../kit/Card.tsx";
import { Empty } from "../kit/Empty.tsx";
import { later } from "../kit/later.tsx";
import styles from "../kit/Workspace.module.css";
import { useIsSimulated } from "../models/model-choice.ts";
import { RunMenu } from "../run-view/RunMenu.tsx";
import { RUN_VIEW_CODE, RunView } from "../run-view/RunView.tsx";
import { useWhatIf } from "../run-view/what-if.ts";
import { useDraft } from "./draft.ts";
import { useLink } from "./link.ts";
import { useLive } from "./live.ts";
import { Problems } from "./Problems.tsx";
import { Settings } from "./Settings.tsx";
import { Toolbar } from "./Toolbar.tsx";
import { useIsOtherWork } from "./use-is-other-work.ts";
import { useLinkedRun } from "./use-linked-run.ts";
import { useProgress } from "./use-progress.ts";
import { Welcome } from "./Welcome.tsx";

const CostCeiling = later(async () => (await import("./CostCeiling.tsx")).CostCeiling);
const CodeColumn = later(async () => (await import("./CodeColumn.tsx")).CodeColumn);
const ForkButton = later(async () => (await import("./ForkButton.tsx")).ForkButton);
const RemedyAction = later(async () => (await import("./RemedyAction.tsx")).RemedyAction);
const CompareButton = later(async () => (await import("./RunAgain.tsx")).CompareButton);
const ResumeButton = later(async () => (await import("./RunAgain.tsx")).ResumeButton);

export function Playground() {
  const search = useSearch();
  const link = useLink();
  const { shown, isLoading, problem } = useLinkedRun(link);
  useQueries({ queries: RUN_VIEW_CODE.map((code) => ({ ...code, enabled: isLoading })) });
  const { policy } = useDraft((draft) => draft.choice);
  const progress = useProgress(link.runId);
  const isIdle = useLive(({ status }) => status === "idle");
  const workingRunId = useLive(
    ({ status, run }) => (status === "running" || status === "pausing") && run?.id,
  );
  const isSimulated = useIsSimulated();
  const streamed = useLive((live) => live.streamed);
  const whatIf = useWhatIf(shown, policy, useIsOtherWork(shown));

  if (link.isBare) return <Welcome />;
  if (shown && isOutsideRun(shown.run))
    return <Redirect to={`/runs/view?${search}`} replace state={history.state} />;
  if (isLoading)
    return (
      <Empty title="Opening the run…">
        <Link href="/runs">Back to Runs</Link>
      </Empty>
    );

  const finished = isIdle && shown && !isRunning(shown.run) ? shown : undefined;
  const sideProps = { shown, runId: link.runId, whatIf };
  return (
    <div className={styles.workspace} data-code={link.showsCode}>
      <RunView
        shown={shown}
        policy={policy}
        whatIf={whatIf}
        progress={progress}
        streamed={streamed}
        isCompact={link.showsCode}
        side={(selection) =>
          link.showsCode ? <CodeColumn {...sideProps} selection={selection} /> : <Settings {...sideProps} />
        }
        isTicking={shown?.model?.simulated === false && shown.run.id === workingRunId}
        outcomeAction={finished && <ResumeButton key={finished.run.id} shown={finished} />}
        beforeRun={<BeforeRun />}
        remedyAction={(remedy, loop) => shown && <RemedyAction shown={shown} loop={loop} remedy={remedy} />}
        entryAction={(index) => finished && <ForkButton shown={finished} index={index} />}
      >
        <Toolbar>
          {finished && <CompareButton key={finished.run.id} shown={finished} />}
          {shown && <RunMenu shown={shown} />}
        </Toolbar>
        {!isSimulated && <CostCeiling policy={policy} />}
        <Problems runId={link.runId} others={[...link.problems, problem]} />
      </RunView>
    </div>
  );
}

function BeforeRun() {
  const { scenario, request } = useDraft();
  const isSimulated = useIsSimulated();
  const simulatedStory =
    scenario.behaviour && request === undefined
      ? `The agent is simulated. ${scenario.story}`
      : "This task needs a real model. Choose one under Model.";
  return (
    <Card title="Timeline" className={styles.beforeRun}>
      <Empty title={request ?? scenario.request}>
        <p>{isSimulated ? simulatedStory : "A real model gets this task, and its tools really run."}</p>
      </Empty>
    </Card>
  );
}
