import { stop, defineCustomGuard, type Watcher } from "../guard.ts";

const watcher: Watcher<"doubt"> = ({ call, tool }) =>
  stop("blocked", `Call ${call} lost its reply, so nobody knows whether ${tool} took effect.`, {
    calls: [call],
  });

export const reconcile = defineCustomGuard({
  name: "reconcile",
  sees: ["doubt"],
  // If nobody knows whether a send went out, `sendOnce` cannot rule out a second one, so it turns this guard on too.
  watch: (policy) => (policy.reconcile || policy.sendOnce ? watcher : undefined),
});
