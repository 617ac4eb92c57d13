import { useMemo } from "react";
import { isReflection } from "../../analysis/entries.ts";
import { eventsOf } from "../../run/events.ts";
import { plural } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import type { ShownRun } from "../timeline/shown-run.ts";
import type { WhatIf } from "./what-if.ts";

/** The weightiest first. A badge tells of one kind only. */
const DEEDS = { refuse: "refused", reject: "rejected", warn: "warned", mark: "marked" };
const timesOf = (count: number) => (count === 1 ? "once" : plural(count, "time"));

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
    if (name === "reflection")
      return (
        recorded.reflections > 0 && <Badge tone="reflection">asked {timesOf(recorded.reflections)}</Badge>
      );
    for (const [action, did] of Object.entries(DEEDS)) {
      const count = verdicts.filter((one) => one.guard === name && one.action === action).length;
      if (count > 0)
        return (
          <Badge tone="repeat">
            {whatIf ? `would ${action}` : did} {timesOf(count)}
          </Badge>
        );
    }
    return null;
  }

  const all = [...recorded.verdicts, ...verdicts];
  return {
    badgeFor,
    fired: all.map(({ guard }) => guard),
    stopper: all.find(({ action }) => action === "stop")?.guard,
  };
}
