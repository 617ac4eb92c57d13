import type { RunEvent } from "../../run/events.ts";
import { defineGuard } from "../guard.ts";
import type { VerdictDraft } from "../verdict.ts";

/** Judges the tool call that `events` end with. Unlike the other guards it reads arguments and results, so no replay has it. */
export type OwnGuard = (events: readonly RunEvent[]) => VerdictDraft | undefined;

export const own = defineGuard({
  key: "own",
  label: "Your guard",
  ending: "your guard ended it",
  explanation: "A function of your own, which is asked about each call that the other guards allow.",
  lesson: "duplicates",
  settings: {},
  code: () => ({
    beforeCall: [
      "const own = guard({ call, earlier });",
      'if (own?.stop) return stop("no_progress");',
      "if (own?.refuse) { refuse(call); continue; }",
    ],
  }),
  sees: [],
});
