import { useMemo, useState, type ReactNode } from "react";
import { isReflection } from "../../analysis/entries.ts";
import type { GuardKey } from "../../engine/policy.ts";
import { guessToolKind } from "../../engine/read/tool-name.ts";
import { eventsOf } from "../../run/events.ts";
import { plural } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { later } from "../kit/later.tsx";
import styles from "../kit/Workspace.module.css";
import type { PolicyProps } from "../policy/edit-policy.ts";
import { CONTROL_NAMES } from "../policy/guard-controls.ts";
import { GuardRow } from "../policy/GuardRow.tsx";
import { GuardsCard } from "../policy/GuardsCard.tsx";
import type { NamedTool } from "../policy/ToolRulesTable.tsx";
import type { ShownRun } from "../timeline/shown-run.ts";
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
  const recorded = useMemo(
    () => ({
      verdicts: eventsOf(shown?.run.events ?? [], "guard-fired").map(({ verdict }) => verdict),
      reflections: shown?.timeline.modelCalls.filter(isReflection).length ?? 0,
    }),
    [shown],
  );
  const { verdicts } = whatIf ?? recorded;
  const stopper = verdicts.find(({ action }) => action === "stop")?.guard;
  const pinned = usePinned(
    shown?.run.id,
    recorded.verdicts.find(({ action }) => action === "stop")?.guard ?? stopper,
  );

  function badgeFor(name: GuardKey) {
    if (whatIf?.untested.includes(name)) return <Badge>this run cannot test it</Badge>;
    if (name === stopper)
      return <Badge tone={whatIf ? "accent" : "stop"}>{whatIf ? "would stop it" : "stopped it"}</Badge>;
    const times =
      name === "reflection" ? recorded.reflections : verdicts.filter(({ guard }) => guard === name).length;
    const words = name === "reflection" ? "asked" : whatIf ? "would act" : "acted";
    return (
      times > 0 && (
        <Badge tone={name === "reflection" ? "reflection" : "repeat"}>
          {words} {times === 1 ? "once" : plural(times, "time")}
        </Badge>
      )
    );
  }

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
            fired={[...recorded.verdicts, ...verdicts].map(({ guard }) => guard)}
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
