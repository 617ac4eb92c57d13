import type { ReactNode } from "react";
import type { Remedy } from "../../analysis/loops/loop.ts";
import type { Policy } from "../../engine/policy.ts";
import { Dialog } from "../kit/Dialog.tsx";
import { later } from "../kit/later.tsx";
import { Problem } from "../kit/Text.tsx";
import styles from "../kit/Workspace.module.css";
import { Gauge } from "../timeline/Gauge.tsx";
import { Inspector } from "../timeline/inspector/Inspector.tsx";
import { Outcome, type Progress } from "../timeline/Outcome.tsx";
import type { ShownLoop } from "../timeline/shown-loops.ts";
import type { Selection, ShownRun } from "../timeline/shown-run.ts";
import { useSelection } from "../timeline/use-selection.ts";
import { useOpenLoop } from "./use-open-loop.ts";
import type { WhatIf } from "./what-if.ts";

const ImportedOutcome = later(async () => (await import("../timeline/ImportedOutcome.tsx")).ImportedOutcome);
const LoopCard = later(async () => (await import("./LoopCard.tsx")).LoopCard);
const LoopMapCard = later(async () => (await import("../timeline/LoopMapCard.tsx")).LoopMapCard);
const TimelineCard = later(async () => (await import("../timeline/TimelineCard.tsx")).TimelineCard);

/** Their code can be fetched while a stored run is read, so that the run is drawn in one go. */
export const RUN_VIEW_CODE = [ImportedOutcome, LoopMapCard, TimelineCard].map(({ code }) => code);

interface RunViewProps {
  shown: ShownRun | undefined;
  /** The limits on screen, and how the run would have gone under them. */
  policy: Policy;
  whatIf: WhatIf | undefined;
  progress: Progress;
  /** For a run that this tab is making: the reply that is coming in, and whether its clock is running. */
  streamed?: string;
  isTicking?: boolean;
  /** In one column, with a small gauge. The record and a loop then open in a dialog. */
  isCompact?: boolean;
  /** The column beside the run. */
  side?: (selection: Selection | undefined) => ReactNode;
  /** What goes above the outcome. */
  children: ReactNode;
  outcomeAction?: ReactNode;
  beforeRun?: ReactNode;
  remedyAction?: (remedy: Remedy, loop: ShownLoop) => ReactNode;
  /** What can be done from the entry with this index. */
  entryAction?: (index: number) => ReactNode;
}

/** The middle and right columns of a workspace: what happened, the calls, the gauge and one call in detail. */
export function RunView({
  shown,
  policy,
  whatIf,
  progress,
  streamed,
  isTicking,
  isCompact,
  ...slots
}: RunViewProps) {
  const { loops, openLoop, open, problem } = useOpenLoop(shown);
  const loopsProps = { loops, onOpenLoop: open };
  const [chosen, choose] = useSelection(shown, whatIf?.stop?.toolCall);
  const selection = openLoop ? openLoop.firstIndex : chosen;
  const select: typeof choose = (to) => {
    open(undefined);
    choose(to);
  };
  const gauge = (
    <Gauge
      shown={shown}
      nextPolicy={policy}
      isTicking={isTicking}
      isSmall={isCompact || openLoop !== undefined}
    />
  );
  const detail =
    shown &&
    (openLoop ? (
      <LoopCard
        shown={shown}
        loop={openLoop}
        loops={loops}
        onOpen={open}
        actionFor={(remedy) => slots.remedyAction?.(remedy, openLoop)}
      />
    ) : (
      <Inspector shown={shown} selection={selection} onSelect={select} {...loopsProps}>
        {typeof selection === "number" && slots.entryAction?.(selection)}
      </Inspector>
    ));
  return (
    <>
      <div className={styles.run}>
        {slots.children}
        {isCompact && gauge}
        {problem && <Problem>{problem}</Problem>}
        {shown?.run.source && !shown.end ? (
          <ImportedOutcome shown={shown} source={shown.run.source} {...loopsProps} />
        ) : (
          <Outcome
            shown={shown}
            progress={progress}
            action={slots.outcomeAction}
            onShowRecord={() => select("record")}
            {...loopsProps}
          />
        )}
        {shown ? (
          <>
            <LoopMapCard
              key={`map-${shown.run.id}`}
              shown={shown}
              selection={selection}
              isCompact={isCompact || undefined}
              whatIfCall={whatIf?.stop?.toolCall}
              openLoop={openLoop}
              onSelect={select}
              {...loopsProps}
            />
            <TimelineCard
              key={shown.run.id}
              shown={shown}
              selection={selection}
              openLoop={openLoop}
              whatIfIndex={whatIf?.stop?.index}
              streamed={streamed}
              onSelect={select}
            />
          </>
        ) : (
          slots.beforeRun
        )}
      </div>
      {!isCompact && (
        <div className={styles.instruments}>
          {gauge}
          {detail}
        </div>
      )}
      {isCompact && (openLoop !== undefined || chosen === "record") && (
        <Dialog title="Details" onClose={() => select(undefined)}>
          {detail}
        </Dialog>
      )}
      {slots.side?.(selection)}
    </>
  );
}
