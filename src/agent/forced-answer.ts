import type { Message } from "../run/values.ts";
import { withoutPartialMark } from "./answer.ts";
import { tryModel } from "./call-model.ts";
import type { Ending, LiveRun } from "./live-run.ts";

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

/** Below this, an excerpt says nothing, and it is better to keep fewer. */
const LEAST_NOTE_CHARS = 160;

/** The transcript as one message of about `maxChars`: the user's task, then excerpts of the distinct results. */
function shorten(messages: readonly Message[], maxChars: number): Message[] {
  const task = excerpt(messages.find(({ role }) => role === "user")?.text ?? "", maxChars / 2);
  const roomChars = maxChars - task.length;
  const results = messages.flatMap((one) =>
    one.role === "tool" && !one.failed ? [`${one.tool}: ${one.text}`] : [],
  );
  const notes = [...new Set(results)].slice(-Math.max(1, Math.floor(roomChars / LEAST_NOTE_CHARS)));
  const digest = notes.map((note) => `- ${excerpt(note, roomChars / notes.length)}`).join("\n");
  return [{ role: "user", text: `${task}\n\nWhat your tools returned, shortened:\n${digest || "Nothing."}` }];
}

/** Keeps both ends, since results tend to open with their subject and close with their conclusion. */
function excerpt(text: string, maxChars: number): string {
  const half = Math.floor(maxChars / 2);
  return text.length <= maxChars ? text : `${text.slice(0, half)} […] ${text.slice(-half)}`;
}
