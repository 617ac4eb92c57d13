import { withoutPartialMark } from "./answer.ts";
import { tryModel } from "./call-model.ts";
import type { Ending, LiveRun } from "./live-run.ts";
import { shorten } from "./shorten.ts";

/** Sizes to try for a shortened transcript. The smallest fits what was kept back, in any script. */
const SHORTENED_CHARS = [32_000, 16_000, 8000, 4000, 2000, 1000, 400];

/**
 * After a guard's stop, asks once for the best answer so far. The stop reason stays the same whatever the model
 * replies.
 */
export async function withForcedAnswer(run: LiveRun, end: Ending): Promise<Ending> {
  const { supervisor, transcript, setup } = run;
  if (!supervisor.stop || setup.signal.aborted) return end;

  const waitMs = Math.max(0, run.quietUntilMs - setup.clock.nowMs());
  if (waitMs > 0 && waitMs >= run.callLimitMs) return end;

  let planned = supervisor.planForcedAnswer();
  for (const chars of SHORTENED_CHARS)
    planned ??= supervisor.planForcedAnswer(shorten(transcript.messages, chars));
  const outcome = planned && (await tryModel(run, planned, waitMs));
  const text = outcome?.type === "reply" ? withoutPartialMark(outcome.text) : "";
  return text === "" ? end : { ...end, answer: { kind: "partial", text, checked: false } };
}
