import { useMemo } from "react";
import { isReflection } from "../../analysis/entries.ts";
import { taskOf } from "../../course/scenarios/task.ts";
import type { GuardKey } from "../../engine/policy.ts";
import { guessToolKind } from "../../engine/read/tool-name.ts";
import { eventsOf } from "../../run/events.ts";
import { Badge } from "../kit/Badge.tsx";
import styles from "../kit/Workspace.module.css";
import { ModelCard } from "../models/ModelCard.tsx";
import { GuardsCard } from "../policy/GuardsCard.tsx";
import type { NamedTool } from "../policy/ToolRulesTable.tsx";
import type { ShownRun } from "../timeline/shown-run.ts";
import { useDraft } from "./draft.ts";
import { changePolicy, goTo } from "./link.ts";
import { useLive } from "./live.ts";
import { PromptCard } from "./PromptCard.tsx";
import { ScenarioCard } from "./ScenarioCard.tsx";
import type { WhatIf } from "./what-if.ts";

interface SettingsProps {
  shown: ShownRun | undefined;
  runId: string | null;
  whatIf: WhatIf | undefined;
}

export function Settings({ shown, runId, whatIf }: SettingsProps) {
  const { scenario, request, instructions, switches, seed, choice } = useDraft();
  const status = useLive((live) => live.status);
  const isBusy = status !== "idle";
  // A simulated run uses a virtual clock, so it cannot switch to a real model partway.
  const mayChangeModel = status === "paused" && shown?.model?.simulated === false;
  const task = useMemo(
    () => taskOf({ scenario, request, instructions, switches }),
    [scenario, request, instructions, switches],
  );
  const isImported = shown !== undefined && shown.run.origin !== "playground";
  const tools = isImported
    ? guessedTools(shown)
    : task.agents.flatMap((agent) => agent.tools.map(({ spec }) => spec));

  const recorded = useMemo(
    () => ({
      verdicts: eventsOf(shown?.run.events ?? [], "guard-fired").map(({ verdict }) => verdict),
      reflections: shown?.timeline.modelCalls.filter(isReflection).length ?? 0,
    }),
    [shown],
  );
  const { verdicts } = whatIf ?? recorded;
  const stopper = verdicts.find(({ action }) => action === "stop")?.guard;

  function badgeFor(name: GuardKey) {
    if (whatIf?.untested.includes(name)) return <Badge>untested</Badge>;
    if (name === stopper)
      return <Badge tone={whatIf ? "accent" : "stop"}>{whatIf ? "would stop it" : "stopped it"}</Badge>;
    const firings =
      name === "reflection" ? recorded.reflections : verdicts.filter(({ guard }) => guard === name).length;
    return firings > 0 && <Badge tone={name === "reflection" ? "reflection" : "repeat"}>{firings}</Badge>;
  }

  return (
    <div className={styles.settings}>
      {!isImported && (
        <>
          <fieldset disabled={isBusy}>
            <ScenarioCard onChoose={(to) => goTo({ scenario: to }, null)} />
          </fieldset>
          <fieldset disabled={isBusy && !mayChangeModel}>
            <ModelCard seed={seed} onSeed={(to) => goTo({ seed: to }, runId, { replace: true })} />
          </fieldset>
          <fieldset disabled={isBusy}>
            <PromptCard task={task} />
          </fieldset>
        </>
      )}
      <fieldset disabled={isBusy} className={styles.guards}>
        <GuardsCard
          choice={choice}
          onChange={(next) => changePolicy(next, runId)}
          tools={tools}
          areKindsGuessed={isImported}
          badgeFor={badgeFor}
          fired={[...new Set([...recorded.verdicts, ...verdicts].map(({ guard }) => guard))]}
          stopper={stopper}
        />
      </fieldset>
    </div>
  );
}

function guessedTools({ timeline }: ShownRun): NamedTool[] {
  return [...new Set(timeline.calls.map(({ request }) => request.tool))].map((name) => ({
    name,
    kind: guessToolKind(name),
  }));
}
