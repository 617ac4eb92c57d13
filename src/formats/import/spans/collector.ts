/** Gathers spans, from any number of records and files, into one run for each trace id. */
import type { Json } from "../../../trace/json.ts";
import type { Reader } from "../format.ts";
import { scoresOf } from "../scores.ts";
import type { Trace } from "../trace.ts";
import { fromAdditions } from "./additions.ts";
import { assembleMoves } from "./assemble.ts";
import type { Span } from "./span.ts";

interface Collector {
  add(span: Span, file: string): void;
  traces(): Trace[];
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
      [...groups].flatMap(([id, { file, spans }]) => {
        const all = [...spans.values()];
        const added = fromAdditions(all);
        const isRun = added?.original || all.some(({ kind }) => kind === "model" || kind === "tool");
        return isRun
          ? [
              {
                id,
                file,
                success: null,
                scores: scoresOf(all.flatMap(({ scores = {} }) => Object.entries(scores))),
                ...assembleMoves(all),
                ...added,
              },
            ]
          : [];
      }),
  };
}

/** For a format in which each record holds whole spans. */
export function spanBySpan(spansOf: (record: Json) => Span[]): () => Reader {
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
