import { stop, defineCustomGuard, type Watcher } from "./guard.ts";

const watcher: Watcher<"doubt"> = ({ call, tool }) =>
  stop("blocked", `Call ${call} lost its reply, so nobody knows whether ${tool} took effect.`, {
    calls: [call],
  });

export const reconcile = defineCustomGuard({
  name: "reconcile",
  sees: ["doubt"],
  // `sendOnce` cannot keep its promise past an effect in doubt, so it blocks too.
  watch: (policy) => (policy.reconcile || policy.sendOnce ? watcher : undefined),
});
