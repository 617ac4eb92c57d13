/** An agent whose calls go through the proxy may also write spans or a log of them. Its run must count once. */
import { digestOf } from "../run/digest.ts";
import { eventsOf, type RunEvent } from "../run/events.ts";
import { isUniqueCallId } from "../run/values.ts";
import type { Journal } from "./ports.ts";

const keyOf = (id: string) => digestOf(`proxied ${id}`);

export function rememberProxied(journal: Journal, events: readonly RunEvent[]): void {
  for (const { id } of eventsOf(events, "tool-requested"))
    if (isUniqueCallId(id)) journal.remember(keyOf(id), true);
}

/** Whether the run has tool calls, and the proxy has recorded every one. */
export function wasProxied(journal: Journal, events: readonly RunEvent[]): boolean {
  const calls = eventsOf(events, "tool-requested");
  return calls.length > 0 && calls.every(({ id }) => journal.recall(keyOf(id)).length > 0);
}
