import { defineGuard, verdictOf, type VerdictDraft } from "../guard.ts";

/** It guards safety, so no tool is exempt from it. A user's new message may ask for a second send. */
export const sendOnce = defineGuard("sendOnce", ["call"], () => ({ call, alreadySent, beingSent }) => {
  if (alreadySent !== null) return refuseRepeat(call, alreadySent);
  return beingSent === null ? undefined : refuseTwin(call, beingSent);
});

function refuseRepeat(call: number, alreadySent: number): VerdictDraft {
  return verdictOf(
    "refuse",
    `Call ${call} would send again what call ${alreadySent} sent.`,
    { calls: [alreadySent, call] },
    `Not sent: call ${alreadySent} already sent this, and it was accepted. Go on with the rest of the task.`,
  );
}

function refuseTwin(call: number, beingSent: number): VerdictDraft {
  return verdictOf(
    "refuse",
    `Call ${call} would send what call ${beingSent} is sending.`,
    { calls: [beingSent, call] },
    `Not sent: call ${beingSent} was the same, and its result says whether it was accepted.`,
  );
}
