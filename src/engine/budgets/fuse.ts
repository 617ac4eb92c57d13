import { stop, defineCustomGuard, type Watcher } from "../guard.ts";

export const FUSE_STEPS = 200;

const watcher: Watcher<"request"> = (seen, meter) =>
  seen.wasGuarded && meter.steps >= FUSE_STEPS
    ? stop("budget_exceeded", `Nothing stopped the loop, so the fuse cut it off at ${FUSE_STEPS} steps.`, {
        measured: meter.steps,
        limit: FUSE_STEPS,
      })
    : undefined;

/** Ends a guarded run that has no step limit. It is no part of a policy, so an imported trace is replayed without it. */
export const fuse = defineCustomGuard({
  name: "fuse",
  sees: ["request"],
  watch: (policy) => (policy.steps ? undefined : watcher),
});
