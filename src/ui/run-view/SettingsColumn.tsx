import { useState, type ReactNode } from "react";
import type { GuardKey } from "../../engine/policy.ts";
import { guessToolKind } from "../../engine/read/tool-name.ts";
import { later } from "../kit/later.tsx";
import styles from "../kit/Workspace.module.css";
import type { PolicyProps } from "../policy/edit-policy.ts";
import { CONTROL_NAMES } from "../policy/guard-controls.ts";
import { GuardRow } from "../policy/GuardRow.tsx";
import { GuardsCard } from "../policy/GuardsCard.tsx";
import type { NamedTool } from "../policy/ToolRulesTable.tsx";
import type { ShownRun } from "../timeline/shown-run.ts";
import { useGuardBadges } from "./use-guard-badges.tsx";
import type { WhatIf } from "./what-if.ts";

const WhatIfBanner = later(async () => (await import("./WhatIfBanner.tsx")).WhatIfBanner);

interface SettingsColumnProps extends PolicyProps {
  shown: ShownRun | undefined;
  whatIf: WhatIf | undefined;
  /** Without these, they are the run's own, with their kinds guessed. */
  tools?: NamedTool[];
  isBusy?: boolean;
  whatIfAction?: ReactNode;
  /** The cards above the guards. */
  children?: ReactNode;
}

/** The guards, and what they did to the run. Below them stays the one that stopped it, with what moving it would do. */
export function SettingsColumn({
  shown,
  whatIf,
  tools,
  isBusy,
  whatIfAction,
  children,
  ...policyProps
}: SettingsColumnProps) {
  const { badgeFor, fired, stopper } = useGuardBadges(shown, whatIf);
  const pinned = usePinned(shown?.run.id, stopper);

  return (
    <div className={styles.side}>
      <div className={styles.cards}>
        {children}
        <fieldset disabled={isBusy} className={styles.guards}>
          <GuardsCard
            {...policyProps}
            tools={tools ?? guessedTools(shown)}
            areKindsGuessed={!tools}
            badgeFor={badgeFor}
            fired={fired}
            untested={whatIf?.untested}
            pinned={pinned}
          />
        </fieldset>
      </div>
      {(pinned ?? whatIf) && (
        <fieldset disabled={isBusy} className={styles.pinned} aria-label="Try another limit">
          {pinned && <GuardRow name={pinned} isProminent badge={badgeFor(pinned)} {...policyProps} />}
          {whatIf && <WhatIfBanner whatIf={whatIf}>{whatIfAction}</WhatIfBanner>}
        </fieldset>
      )}
    </div>
  );
}

/** It is chosen once for each run. Moving a slider changes which guard stops it, and the row would slip from under the pointer. */
function usePinned(runId: string | undefined, stopper: string | undefined): GuardKey | undefined {
  const guard = CONTROL_NAMES.find((name) => name === stopper);
  const [pinned, setPinned] = useState({ runId, guard });
  const isDue =
    pinned.runId !== runId || (!pinned.guard && guard && !document.activeElement?.closest("fieldset"));
  if (isDue) setPinned({ runId, guard });
  return pinned.guard;
}

function guessedTools(shown: ShownRun | undefined): NamedTool[] {
  const names = new Set(shown?.timeline.calls.map(({ request }) => request.tool));
  return [...names].map((name) => ({ name, kind: guessToolKind(name) }));
}
