/** Joins the spans of a trace that was imported in parts. */
import { stringify } from "safe-stable-stringify";
import type { RunSource } from "../../../run/run.ts";
import type { Trace } from "../trace.ts";
import { traceOf } from "./collector.ts";
import type { Span } from "./span.ts";

/** Tracers draw their ids at random. An id such as "trace-1" may be any run's. */
const RANDOM_ID = /[\da-f]{16}/i;

/** Gives `undefined` where the two may be different traces that share an id. */
export function mergeSpans({ id, file }: RunSource, earlier: Span[], later: Span[]): Trace | undefined {
  if (!RANDOM_ID.test(id.replaceAll("-", ""))) return undefined;
  const spans = new Map(earlier.map((span) => [span.id, span]));
  for (const span of later) {
    const copy = spans.get(span.id);
    if (copy && !isSameSpan(copy, span)) return undefined;
    if (copy?.endMs === undefined) spans.set(span.id, span);
  }
  return traceOf(id, file, [...spans.values()]);
}

/** One of the two may have been exported before it ended. */
function isSameSpan(one: Span, other: Span): boolean {
  if (one.endMs === undefined || other.endMs === undefined) return one.startMs === other.startMs;
  return contentOf(one) === contentOf(other);
}

/** Leaves out what a span that an earlier release stored may lack. */
function contentOf(span: Span): string | undefined {
  return stringify({ ...span, name: undefined, recorder: undefined });
}
