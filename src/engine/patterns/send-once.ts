import { nameCalls } from "../../run/words.ts";
import { defineGuard } from "../guard.ts";
import { hasContent } from "../observation.ts";
import { verdictOf, type VerdictDraft } from "../verdict.ts";
import type { Pattern } from "./pattern.ts";
import type { Description, Stretch } from "./stretch.ts";

const SENT_AGAIN: Pattern = {
  kind: "sent-again",
  label: "Sent again",
  lesson: "retry-or-stop",
  specificity: 10,
  headline: (tools) => `The agent sends the same thing again with ${tools}`,
  cause: "calls",
  limits: [{ title: "Refuse to send the same thing twice.", change: { sendOnce: {} } }],
  remedies: ({ tool, results }) => [
    results.filter(({ failure }) => !failure).length > 1 && {
      title: `Give ${tool} an idempotency key.`,
      changesTool: true,
      detail:
        "It accepted the same thing again. With a key made from the recipient and the content, a repeat does nothing.",
    },
    {
      title: "Say that one receipt is enough.",
      detail: "It did not take the first send as done.",
      line: `Once ${tool} has accepted something, it is sent. Never send it again.`,
    },
  ],
};

/** A repeat that comes more calls than this after the last one starts a new stretch. */
const LONGEST_GAP = 6;

/** It guards safety, so no tool is exempt from it. A user's new message may ask for a second send. */
export const sendOnce = defineGuard({
  key: "sendOnce",
  label: "Send once",
  explanation: "Refuses to repeat a send, such as an email or a payment, that already succeeded.",
  lesson: "retry-or-stop",
  settings: {},
  patterns: [SENT_AGAIN],
  canTest: hasContent,
  code: () => ({ beforeCall: ["if (wasAlreadySent(call)) { refuse(call); continue; }"] }),
  sees: ["call"],
  watch(_settings, { open }) {
    const bySend = new Map<number, Stretch>();
    return (seen) => {
      const { call, alreadySent, beingSent } = seen;
      const sent = alreadySent ?? beingSent;
      if (sent === null) return undefined;
      let sends = bySend.get(sent);
      if (!sends || call - sends.lastCall > LONGEST_GAP)
        bySend.set(sent, (sends = open(describe).addFair({ call: sent, reply: 0 })));
      // A second send does harm by itself, so one is enough.
      sends.add(seen).isLoop = true;
      return alreadySent === null ? refuseTwin(call, sent) : refuseRepeat(call, sent);
    };
  },
});

function describe({ calls: [sent, ...again] }: Stretch): Description {
  return { pattern: SENT_AGAIN, sentence: `${nameCalls(again)} asked to send again what call ${sent} sent.` };
}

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
