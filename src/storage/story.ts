/** Tells a log that has grown from another run that only resembles it. */
import { stringify } from "safe-stable-stringify";
import type { RunEvent } from "../trace/events.ts";

/** Whether `whole` goes on from `part`. A log that is still being written may lack results, and its counts may be unfinished. */
export function isStartOf(part: readonly RunEvent[], whole: readonly RunEvent[]): boolean {
  const longer = storyOf(whole);
  return [...storyOf(part)].every(([lane, lines]) =>
    lines.every((line, place) => line === null || line === longer.get(lane)?.[place]),
  );
}

/** What was said, called and returned, in order. Lanes are kept apart, since their work may overlap in time. */
function storyOf(events: readonly RunEvent[]): Map<string | undefined, (string | null)[]> {
  const story = new Map<string | undefined, (string | null)[]>();
  for (const event of events) {
    const lines = story.get(event.lane) ?? [];
    if (event.type === "tool-requested") lines.push(`${event.tool} ${stringify(event.args)}`);
    else if ("text" in event && (event.text || event.type === "tool-returned")) lines.push(event.text);
    story.set(event.lane, lines);
  }
  return story;
}
