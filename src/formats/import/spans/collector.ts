/** Gathers spans, from any number of records and files, into one run for each trace id. */
import type { TracingLibrary } from "../../../analysis/content.ts";
import type { Json } from "../../../run/json.ts";
import type { FormatReader } from "../format.ts";
import { runProblem, type Problem } from "../problem.ts";
import { scoresOf } from "../scores.ts";
import type { Trace } from "../trace.ts";
import { fromAdditions } from "./additions.ts";
import { assembleMoves } from "./assemble.ts";
import { asksForTools, type Span } from "./span.ts";

interface Collector {
  add(span: Span, file: string): void;
  traces(): (Trace | Problem)[];
}

export function createCollector(): Collector {
  const groups = new Map<string, { file: string; spans: Map<string, Span> }>();
  return {
    add(span, file) {
      const group = groups.get(span.traceId) ?? { file, spans: new Map<string, Span>() };
      groups.set(span.traceId, group);
      // Of two copies of a span, one may have been exported before it ended.
      if (group.spans.get(span.id)?.endMs === undefined) group.spans.set(span.id, span);
    },
    traces: () =>
      [...groups].flatMap<Trace | Problem>(([id, { file, spans }]) => {
        try {
          return traceOf(id, file, [...spans.values()]) ?? [];
        } catch (error) {
          return runProblem(file, { id }, error);
        }
      }),
  };
}

export function traceOf(id: string, file: string, spans: Span[]): Trace | undefined {
  const added = fromAdditions(spans);
  const unread = spans.flatMap((span) => span.unread ?? []);
  if (
    !added?.original &&
    unread.length === 0 &&
    !spans.some(({ kind }) => kind === "model" || kind === "tool")
  )
    return undefined;
  return {
    id,
    file,
    success: null,
    scores: scoresOf(spans.flatMap(({ scores = {} }) => Object.entries(scores))),
    recorder: isLoneCall(spans) ? MODEL_CLIENT : spans.find(({ recorder }) => recorder)?.recorder,
    ...(unread.length > 0 && { unread }),
    ...assembleMoves(spans),
    ...(added ?? { spans }),
  };
}

const MODEL_CLIENT: TracingLibrary = "Model client";

/** One model call and nothing around it. Its content was recorded, and the tools' results are in the next trace. */
function isLoneCall([span, ...others]: Span[]): boolean {
  return span?.kind === "model" && span.parentId === undefined && others.length === 0 && asksForTools(span);
}

/** For a format in which each record holds whole spans. */
export function spanBySpan(spansOf: (record: Json) => Span[]): () => FormatReader {
  return () => {
    const collector = createCollector();
    return {
      read(record, file) {
        for (const span of spansOf(record)) collector.add(span, file);
        return [];
      },
      finish: () => collector.traces(),
    };
  };
}
