/** What an agent is doing in a run that is still open. An agent never says that it is done. */
import * as z from "zod";
import type { RunEvent } from "./events.ts";
import { clip } from "./words.ts";

export const activity = z.object({
  /** `asking` waits for the model, and `working` for anything else. */
  state: z.enum(["asking", "working", "answered", "failed"]),
  /** Why the last model call failed. */
  error: z.string().optional(),
});
export type Activity = z.infer<typeof activity>;

/** Only the main agent counts, since a request for a title may come after its answer. */
export function activityAfter(before: Activity | undefined, event: RunEvent): Activity | undefined {
  if (event.lane !== undefined) return before;
  switch (event.type) {
    case "model-requested":
      return { state: "asking" };
    case "model-replied":
      return { state: event.calls.length > 0 ? "working" : "answered" };
    case "model-failed":
      return { state: "failed", error: clip(event.message, 300) };
    case "user-said":
    case "tool-requested":
      return { state: "working" };
    default:
      return before;
  }
}
