import { useQueries } from "@tanstack/react-query";
import { FolderOpen, GraduationCap, SlidersHorizontal } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { isOutsideRun, isRunning } from "../../run/run.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Empty } from "../kit/Empty.tsx";
import { later } from "../kit/later.tsx";
import styles from "../kit/Workspace.module.css";
import { useIsSimulated } from "../models/model-choice.ts";
import { navigate } from "../routing.ts";
import { RealRunsButton } from "../runs/RealRuns.tsx";
import { Gauge } from "../timeline/Gauge.tsx";
import { Inspector } from "../timeline/inspector/Inspector.tsx";
import { Outcome } from "../timeline/Outcome.tsx";
import { useSelection } from "../timeline/use-selection.ts";
import { useDraft } from "./draft.ts";
import { useLink } from "./link.ts";
import { useLive } from "./live.ts";
import { Problems } from "./Problems.tsx";
import { Settings } from "./Settings.tsx";
import { Toolbar } from "./Toolbar.tsx";
import { useLinkedRun } from "./use-linked-run.ts";
import { useOpenLoop } from "./use-open-loop.ts";
import { useProgress } from "./use-progress.ts";
import { Purpose, useExamples, type ExampleName } from "./Welcome.tsx";
import { useWhatIf } from "./what-if.ts";

const CostCeiling = later(async () => (await import("./CostCeiling.tsx")).CostCeiling);
const ForkButton = later(async () => (await import("./ForkButton.tsx")).ForkButton);
const ImportedOutcome = later(async () => (await import("../timeline/ImportedOutcome.tsx")).ImportedOutcome);
const ExamplePair = later(async () => (await import("./ExamplePair.tsx")).ExamplePair);
const LoopCard = later(async () => (await import("./LoopCard.tsx")).LoopCard);
const WhatIfBanner = later(async () => (await import("./WhatIfBanner.tsx")).WhatIfBanner);
const LoopMapCard = later(async () => (await import("../timeline/LoopMapCard.tsx")).LoopMapCard);
const TimelineCard = later(async () => (await import("../timeline/TimelineCard.tsx")).TimelineCard);
const RunActions = later(async () => (await import("./RunActions.tsx")).RunActions);

/** Their code is fetched while a stored run is read, so that the run is drawn in one go. */
const RUN_VIEWS = [ImportedOutcome, RunActions, LoopMapCard, TimelineCard];

/** The Watch screen shows its runs here too, with its `list` of them and its `controls` in the toolbar. */
export function Playground({ list, controls }: { list?: ReactNode; controls?: ReactNode }) {
  const link = useLink();
  const linked = useLinkedRun(link);
  useQueries({ queries: RUN_VIEWS.map(({ code }) => ({ ...code, enabled: linked.isLoading })) });
  const { policy } = useDraft((draft) => draft.choice);
  const progress = useProgress(link.runId);
  const isIdle = useLive(({ status }) => status === "idle");
  const workingRunId = useLive(
    ({ status, run }) => (status === "running" || status === "pausing") && run?.id,
  );
  const isSimulated = useIsSimulated();
  const streamed = useLive((live) => live.streamed);

  const isWelcome = link.isBare;
  const [isUnfolded, setUnfolded] = useState(false);
  const [example, setExample] = useState<ExampleName>("Guarded");
  const examples = useExamples(isWelcome);
  const showsSettings = !isWelcome || isUnfolded;

  const shown = examples?.[example] ?? linked.shown;
  const whatIf = useWhatIf(showsSettings ? shown : undefined, policy);
  const { loops, openLoop, open, problem: loopProblem } = useOpenLoop(shown, link);
  const [chosen, choose] = useSelection(shown, whatIf?.stop?.toolCall);
  const selection = openLoop ? openLoop.firstIndex : chosen;
  const select: typeof choose = (...to) => {
    open(undefined);
    choose(...to);
  };
  const isOutside = shown !== undefined && isOutsideRun(shown.run);
  const finished = isIdle && linked.shown && !isRunning(linked.shown.run) ? linked.shown : undefined;
  const isTicking = shown?.model?.simulated === false && shown.run.id === workingRunId;
  const whatIfCall = whatIf?.stop?.toolCall;
  // An imported or watched run has no Run button, which leaves room for these actions in the toolbar.
  const actions = finished && <RunActions key={`actions-${finished.run.id}`} shown={finished} />;
  if (linked.isLoading || (list && !shown))
    return (
      <div className={list ? styles.workspace : undefined} data-list>
        {list}
        <Empty title={linked.problem ?? "Opening the run…"}>
          <Link href="/runs">Back to Runs</Link>
        </Empty>
      </div>
    );

  return (
    <div className={styles.workspace} data-settings={showsSettings} data-list={list && true}>
      {list}
      <div className={styles.run}>
        {isWelcome && <Purpose />}
        <Toolbar shown={linked.shown}>
          {controls}
          {isWelcome && (
            <Button onClick={() => navigate("/lessons")}>
              <GraduationCap size={14} /> Take the lessons
            </Button>
          )}
          {isWelcome && <RealRunsButton />}
          {isWelcome && (
            <Button onClick={() => navigate("/runs")}>
              <FolderOpen size={14} /> Open your traces
            </Button>
          )}
          {isWelcome && (
            <Button aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
              <SlidersHorizontal size={14} /> Scenario and guards
            </Button>
          )}
          {isOutside && actions}
        </Toolbar>
        {!isOutside && !isSimulated && <CostCeiling policies={[policy]} />}
        <Problems runId={link.runId} others={[...link.problems, linked.problem, loopProblem]} />
        {examples && (
          <ExamplePair
            examples={examples}
            chosen={example}
            selection={selection}
            whatIfCall={whatIfCall}
            openLoop={openLoop}
            onOpenLoop={(name, loop) => {
              setExample(name);
              open(loop);
            }}
            onChoose={(name, index) => {
              setExample(name);
              select(index, examples[name]);
            }}
          />
        )}
        {shown?.run.source && !shown.end ? (
          <ImportedOutcome shown={shown} source={shown.run.source} />
        ) : (
          <Outcome shown={shown} progress={progress} onShowRecord={() => select("record")} />
        )}
        {!isOutside && actions}
        {shown && !isWelcome && (
          <LoopMapCard
            key={`map-${shown.run.id}`}
            shown={shown}
            selection={selection}
            whatIfCall={whatIfCall}
            loops={loops}
            openLoop={openLoop}
            onOpenLoop={open}
            onSelect={select}
          />
        )}
        {shown && whatIf && <WhatIfBanner whatIf={whatIf} shown={shown} />}
        {shown ? (
          <TimelineCard
            key={shown.run.id}
            shown={shown}
            selection={selection}
            openLoop={openLoop}
            whatIfIndex={whatIf?.stop?.index}
            streamed={streamed}
            onSelect={select}
          />
        ) : (
          !isWelcome && <BeforeRun />
        )}
      </div>
      {showsSettings && <Settings shown={shown} runId={link.runId} whatIf={whatIf} />}
      <div className={styles.instruments}>
        {shown && openLoop ? (
          <LoopCard shown={shown} loop={openLoop} loops={loops} onOpen={open} />
        ) : (
          <>
            <Gauge shown={shown} nextPolicy={policy} isTicking={isTicking} />
            <Inspector shown={shown} selection={selection} loops={loops} onOpenLoop={open} onSelect={select}>
              {finished?.run.settings && typeof selection === "number" && (
                <ForkButton shown={finished} index={selection} />
              )}
            </Inspector>
          </>
        )}
      </div>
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
        <p>Each call, repeat and verdict will appear here.</p>
      </Empty>
    </Card>
  );
}
