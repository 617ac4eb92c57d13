/** What the loop does once something has gone wrong. */
import { defineGuard, type Watcher } from "../guard.ts";
import { inFull, range, whole } from "../setting.ts";
import { stop } from "../verdict.ts";

export const retries = defineGuard({
  key: "retries",
  label: "Retries",
  explanation:
    "Retries after a transient error, such as a 503, and waits longer each time. Retries count against the run's budgets.",
  lesson: "retry-or-stop",
  advice:
    "More retries will not outlast an outage. Keep the run, and resume it once the provider is back, or on another model.",
  settings: { max: whole("Most retries", 3) },
  main: { key: "max", stops: range(1, 8), format: inFull },
  code: () => ({ afterModel: ["if (reply.error?.isTransient && retries++ < #) continue;"] }),
  sees: [],
});

const blockOnDoubt: Watcher<"doubt"> = ({ call, tool }) =>
  stop("blocked", `Call ${call} lost its reply, so nobody knows whether ${tool} took effect.`, {
    calls: [call],
  });

export const reconcile = defineGuard({
  key: "reconcile",
  label: "Reconcile",
  ending: "a call may or may not have taken effect",
  explanation:
    "When the reply to a write or a send is lost, checks whether the call took effect before retrying it.",
  lesson: "retry-or-stop",
  advice: "Give the tool a way to look up whether a call took effect, such as an idempotency key.",
  settings: {},
  code: () => ({ afterCall: ['if (isUnsureWhetherItRan(call)) return stop("blocked");'] }),
  sees: ["doubt"],
  watch: () => blockOnDoubt,
  // If nobody knows whether a send went out, `sendOnce` cannot rule out a second one.
  watchWhenOff: ({ isOn }) => (isOn("sendOnce") ? blockOnDoubt : undefined),
});

export const forcedAnswer = defineGuard({
  key: "forcedAnswer",
  label: "Forced answer",
  explanation: "After a stop, asks once for the best answer so far. It is always marked partial.",
  lesson: "step-limit",
  settings: {},
  code: () => ({ afterStop: ["onStop(() => model(history, NO_TOOLS)); // a partial answer"] }),
  sees: [],
});
