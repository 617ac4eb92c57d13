import { runScenario } from "../../course/scenarios/run-scenario.ts";
import { own } from "../../engine/checks/own.ts";
import { CopyProgram } from "../code/CopyProgram.tsx";
import { LoopCode } from "../code/LoopCode.tsx";
import { useOwnGuard } from "../code/own-guard.ts";
import { OwnGuardCard } from "../code/OwnGuardCard.tsx";
import styles from "../kit/Workspace.module.css";
import { CONTROL_NAMES } from "../policy/guard-controls.ts";
import { PresetPicker } from "../policy/PresetPicker.tsx";
import { useGuardBadges } from "../run-view/use-guard-badges.tsx";
import type { WhatIf } from "../run-view/what-if.ts";
import { WhatIfBanner } from "../run-view/WhatIfBanner.tsx";
import type { Selection, ShownRun } from "../timeline/shown-run.ts";
import { FIRST_DRAFT, useDraft } from "./draft.ts";
import { changePolicy, goTo } from "./link.ts";
import { useLive } from "./live.ts";
import { OwnGuardSwitch } from "./OwnGuardSwitch.tsx";
import { PlaygroundTabs } from "./PlaygroundTabs.tsx";
import { RerunButton } from "./RunAgain.tsx";
import { ScenarioSelect } from "./ScenarioSelect.tsx";

interface CodeColumnProps {
  shown: ShownRun | undefined;
  runId: string | null;
  whatIf: WhatIf | undefined;
  selection: Selection | undefined;
}

/** The Playground's guards as a loop, above the learner's own. */
export function CodeColumn({ shown, runId, whatIf, selection }: CodeColumnProps) {
  const { scenario, choice, usesOwnGuard } = useDraft();
  const { code } = useOwnGuard();
  const isBusy = useLive(({ status }) => status !== "idle");
  const startProblem = useLive(({ problem }) => problem);
  const { badgeFor } = useGuardBadges(shown, whatIf);
  const policyProps = { choice, onChange: (next: typeof choice) => changePolicy(next, runId) };
  const ownGuard = usesOwnGuard ? code : undefined;
  const { end, run } = shown ?? {};
  const hasBroken = end?.guard === own.key && end.reason === "failed" && run?.settings?.ownGuard === code;
  const scripted = () =>
    run && end
      ? run
      : runScenario({
          scenario: scenario.behaviour ? scenario : FIRST_DRAFT.scenario,
          seed: 1,
          ownGuard,
          ...choice,
        });

  const actions = (
    <>
      <CopyProgram choice={choice} run={scripted} ownGuard={ownGuard} />
      <fieldset disabled={isBusy}>
        <PresetPicker {...policyProps} />
      </fieldset>
    </>
  );
  return (
    <div className={styles.settings}>
      <div className={styles.toolbar}>
        <PlaygroundTabs />
        <fieldset disabled={isBusy}>
          <ScenarioSelect onChoose={(to) => goTo({ scenario: to }, null)} />
        </fieldset>
      </div>
      <LoopCode
        {...policyProps}
        shown={shown}
        selection={selection}
        editable={isBusy ? [] : CONTROL_NAMES}
        hasOwnGuard={usesOwnGuard}
        badgeFor={badgeFor}
        actions={actions}
      />
      {shown && whatIf && (
        <div className={styles.pinned}>
          <WhatIfBanner whatIf={whatIf}>
            <RerunButton shown={shown} />
          </WhatIfBanner>
        </div>
      )}
      <OwnGuardCard
        startsOpen={usesOwnGuard}
        runProblem={startProblem ?? (hasBroken ? end.evidence.sentence : undefined)}
      >
        <OwnGuardSwitch />
      </OwnGuardCard>
    </div>
  );
}
