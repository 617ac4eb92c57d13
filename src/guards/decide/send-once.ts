import { defineGuard, finding } from "./guard.ts";

/** It guards safety, so no tool is exempt from it. A user's new message may ask for a second send. */
export const sendOnce = defineGuard("sendOnce", () => (seen) => {
  if (seen.type !== "call" || seen.alreadySent === null) return undefined;
  const { call, alreadySent } = seen;
  return finding(
    "refuse",
    `Call ${call} would send again what call ${alreadySent} sent.`,
    { calls: [alreadySent, call] },
    `Not sent: call ${alreadySent} already sent this, and it was accepted.`,
  );
});
