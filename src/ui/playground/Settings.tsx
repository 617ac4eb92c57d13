import { useMemo } from "react";
import { taskOf } from "../../course/scenarios/task.ts";
import { Card } from "../kit/Card.tsx";
import { later } from "../kit/later.tsx";
import { ModelCard } from "../models/ModelCard.tsx";
import { SettingsColumn } from "../run-view/SettingsColumn.tsx";
import type { WhatIf } from "../run-view/what-if.ts";
import type { ShownRun } from "../timeline/shown-run.ts";
import { useDraft } from "./draft.ts";
import { changePolicy, goTo } from "./link.ts";
import { useLive } from "./live.ts";
import { OwnGuardSwitch } from "./OwnGuardSwitch.tsx";
import { PlaygroundTabs } from "./PlaygroundTabs.tsx";
import { PromptCard } from "./PromptCard.tsx";
import { ScenarioCard } from "./ScenarioCard.tsx";

const RerunButton = later(async () => (await import("./RunAgain.tsx")).RerunButton);

interface SettingsProps {
  shown: ShownRun | undefined;
  runId: string | null;
  whatIf: WhatIf | undefined;
}

export function Settings({ shown, runId, whatIf }: SettingsProps) {
  const { scenario, request, instructions, switches, seed, choice, usesOwnGuard } = useDraft();
  const status = useLive((live) => live.status);
  const isBusy = status !== "idle";
  // A simulated run uses a virtual clock, so it cannot switch to a real model partway.
  const mayChangeModel = status === "paused" && shown?.model?.simulated === false;
  const task = useMemo(
    () => taskOf({ scenario, request, instructions, switches }),
    [scenario, request, instructions, switches],
  );
  return (
    <SettingsColumn
      shown={shown}
      whatIf={whatIf}
      choice={choice}
      onChange={(next) => changePolicy(next, runId)}
      tools={task.agents.flatMap((agent) => agent.tools.map(({ spec }) => spec))}
      isBusy={isBusy}
      whatIfAction={shown && <RerunButton shown={shown} />}
    >
      <PlaygroundTabs />
      <fieldset disabled={isBusy}>
        <ScenarioCard onChoose={(to) => goTo({ scenario: to }, null)} />
      </fieldset>
      <fieldset disabled={isBusy && !mayChangeModel}>
        <ModelCard seed={seed} onSeed={(to) => goTo({ seed: to }, runId, { replace: true })} />
      </fieldset>
      <fieldset disabled={isBusy}>
        <PromptCard task={task} />
      </fieldset>
      {usesOwnGuard && (
        <Card title="Your own guard">
          <OwnGuardSwitch />
        </Card>
      )}
    </SettingsColumn>
  );
}
