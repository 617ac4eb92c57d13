import type { Message } from "../run/values.ts";

/** Below this, an excerpt says nothing, and it is better to keep fewer. */
const LEAST_NOTE_CHARS = 160;

/** The transcript as one message of about `maxChars`: the user's task, then excerpts of the distinct results. */
export function shorten(messages: readonly Message[], maxChars: number): Message[] {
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
