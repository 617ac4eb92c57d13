import { stop, type Guard, type Watcher } from "./guard.ts";

export const FUSE_STEPS = 200;

const watcher: Watcher = (seen, meter) =>
  seen.type === "request" && meter.steps >= FUSE_STEPS
    ? stop("budget_exceeded", `Nothing stopped the loop, so the fuse cut it off at ${FUSE_STEPS} steps.`, {
        measured: meter.steps,
        limit: FUSE_STEPS,
      })
    : undefined;

/** Ends a live run that has no step limit. It is no part of a policy, so replay has none. */
export const fuse: Guard = {
  name: "fuse",

  watch: (policy) => (policy.steps ? undefined : watcher),
};
