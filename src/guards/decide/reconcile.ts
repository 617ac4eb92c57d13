import { stop, type Guard, type Watcher } from "./guard.ts";

const watcher: Watcher = (seen) =>
  seen.type === "doubt"
    ? stop("blocked", `Call ${seen.call} lost its reply, so nobody knows whether ${seen.tool} took effect.`, {
        calls: [seen.call],
      })
    : undefined;

export const reconcile: Guard = {
  name: "reconcile",

  // `sendOnce` cannot keep its promise past an effect in doubt, so it blocks too.
  watch: (policy) => (policy.reconcile || policy.sendOnce ? watcher : undefined),
};
