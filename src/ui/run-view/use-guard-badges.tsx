import { useMemo } from "react";
import { isReflection } from "../../analysis/entries.ts";
import { eventsOf } from "../../run/events.ts";
import { plural } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import type { ShownRun } from "../timeline/shown-run.ts";
import type { WhatIf } from "./what-if.ts";

/** What each guard did to the run, or would do under the limits on screen. */
export function useGuardBadges(shown: ShownRun | undefined, whatIf?: WhatIf) {
  const recorded = useMemo(
    () => ({
      verdicts: eventsOf(shown?.run.events ?? [], "guard-fired").map(({ verdict }) => verdict),
      reflections: shown?.timeline.modelCalls.filter(isReflection).length ?? 0,
    }),
    [shown],
  );
  const { verdicts } = whatIf ?? recorded;
  const stopper = verdicts.find(({ action }) => action === "stop")?.guard;

  function badgeFor(name: string) {
    if (whatIf?.untested.some((one) => one === name)) return <Badge>this run cannot test it</Badge>;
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

  const all = [...recorded.verdicts, ...verdicts];
  return {
    badgeFor,
    fired: all.map(({ guard }) => guard),
    stopper: all.find(({ action }) => action === "stop")?.guard,
  };
}
