/** Puts a run's events together again from an ATIF or OTLP file that Loopscope wrote. See `export/parts.ts`. */
import { isObject, type Json, type JsonObject } from "../../run/json.ts";
import { LOOPSCOPE_FORMAT } from "../export/loopscope.ts";
import { amountOf, objectOf, objectsOf, stringOf, timeOf } from "./fields.ts";
import type { FoundPart } from "./spans/span.ts";
import type { Original } from "./trace.ts";

/** Gives nothing where parts were added or dropped since, as by a sampler or an editor. */
export function originalOf(about: Json, found: FoundPart[]): Original | undefined {
  const { version, parts: count, run } = objectOf(about);
  const placeOf = ({ outline }: FoundPart) => amountOf(objectOf(outline).place) ?? -1;
  const parts = found.toSorted((a, b) => placeOf(a) - placeOf(b));
  const isWhole = parts.length === count && parts.every((part, place) => placeOf(part) === place);
  if (version !== LOOPSCOPE_FORMAT.version || !isWhole) return undefined;

  const { title, startedAt, source } = objectOf(run);
  return {
    title: stringOf(title),
    startMs: timeOf(startedAt),
    hasEstimatedCost: objectOf(source).hasEstimatedCost === true,
    events: parts.flatMap((part) => eventsOf(part, parts)),
  };
}

function eventsOf(
  { outline, text, charge, tool = "", args = null }: FoundPart,
  parts: FoundPart[],
): JsonObject[] {
  const { events, place, asked } = objectOf(outline);
  return objectsOf(events).map(({ textIn, ...event }) => {
    switch (event.type) {
      case "leg-started":
        return { system: text, ...event };
      case "user-said":
        return { text, ...event };
      case "tool-returned":
        // In a file from 0.1.0, a part may hold the text of another call's result. That result is in its outline.
        return typeof textIn === "number"
          ? { ...event, text: parts[textIn]?.text ?? null }
          : { text, ...event };
      case "tool-requested":
        return { tool, args, ...event };
      case "model-replied": {
        const next = (amountOf(place) ?? 0) + 1;
        const calls = [
          ...parts.slice(next, next + (amountOf(asked) ?? 0)).map(callOf),
          ...objectsOf(event.calls),
        ];
        return { text, charge: isObject(charge) ? charge : null, ...event, calls };
      }
      default:
        return event;
    }
  });
}

function callOf(part: FoundPart): JsonObject {
  const { id = null, tool = null, namespace, args = null } = eventsOf(part, [])[0] ?? {};
  return { id, tool, ...(namespace && { namespace }), args };
}
