import { defineLoopGuard, finding } from "./guard.ts";

export const sendOnce = defineLoopGuard("sendOnce", () => (seen) => {
  if (seen.type !== "call" || seen.alreadySent === null) return undefined;
  const { call, alreadySent } = seen;
  return finding(
    "refuse",
    `Call ${call} would send again what call ${alreadySent} sent.`,
    { calls: [alreadySent, call] },
    `Not sent: call ${alreadySent} already sent this, and it was accepted.`,
  );
});
