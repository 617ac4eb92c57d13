import { runOfTrace } from "../../formats/import/import-runs.ts";
import { traceOf } from "../../formats/import/spans/collector.ts";
import { OPEN_TELEMETRY } from "../../formats/import/spans/formats.ts";
import type { Span } from "../../formats/import/spans/span.ts";
import type { Redact } from "../../run/secrets.ts";
import { clip, messageOf, plural } from "../../run/words.ts";
import { HttpRefusal, type Handler } from "../server/answer.ts";
import type { Limits } from "./limits.ts";
import { readExport } from "./otlp-request.ts";
import { sendExported, sendStatus, type PartialSuccess } from "./otlp-response.ts";
import type { SpanStore } from "./span-store.ts";
import { tracedRunId, type TracedRuns } from "./traced-runs.ts";

/** Stands for the file that an imported run would have. */
const SOURCE = "OTLP";

interface ReceiverSetup {
  runs: TracedRuns;
  store: SpanStore;
  limits: Limits;
  redact: Redact;
  report(problem: string): void;
}

/** Takes OTLP over HTTP. Each trace is one run, which is open until its root span arrives. */
export function createOtlpReceiver(setup: ReceiverSetup): Handler {
  const { runs, store, limits } = setup;
  /** Exports are added one at a time, since two may hold spans of one trace. */
  let queue = Promise.resolve<PartialSuccess | undefined>(undefined);

  async function addToTrace(traceId: string, arrived: Span[]): Promise<void> {
    const id = tracedRunId("otlp", traceId);
    const spans = new Map(store.read(id).map((span) => [span.id, span]));
    // A retry sends the same spans again. Of two copies, one may have been exported before it ended.
    for (const span of setup.redact(arrived))
      if (spans.get(span.id)?.endMs === undefined) spans.set(span.id, span);
    if (spans.size > limits.spansInTrace)
      throw new Error(
        `It has over ${plural(limits.spansInTrace, "span")}, and keeps only those that came before.`,
      );

    const all = [...spans.values()];
    const trace = traceOf(traceId, SOURCE, all);
    const isOpen = !all.some(({ parentId, endMs }) => !parentId && endMs !== undefined);
    // A service also exports traces that hold no agent, such as those of its web requests.
    if (!trace && !isOpen) return store.forget(id);
    store.write(id, all);
    if (trace)
      await runs.record(await runOfTrace(trace, OPEN_TELEMETRY, traceId), { id, via: "otlp", isOpen });
  }

  async function add(spans: Span[]): Promise<PartialSuccess | undefined> {
    const traces = new Map<string, Span[]>();
    for (const span of spans) {
      if (!traces.has(span.traceId)) traces.set(span.traceId, []);
      traces.get(span.traceId)?.push(span);
    }
    let partial: PartialSuccess | undefined;
    for (const [id, arrived] of traces) {
      await addToTrace(id, arrived).catch((error: unknown) => {
        const errorMessage = `Spans of the trace ${clip(id, 80)} are left out. ${messageOf(error)}`;
        partial = { rejectedSpans: (partial?.rejectedSpans ?? 0) + arrived.length, errorMessage };
        setup.report(errorMessage);
      });
    }
    return partial;
  }

  return async (request, response) => {
    if (request.method !== "POST") throw new HttpRefusal(405, "Send traces with POST.");
    try {
      const spans = await readExport(request, limits.requestBytes);
      sendExported(request, response, await (queue = queue.then(() => add(spans))));
    } catch (error) {
      if (!(error instanceof HttpRefusal)) throw error;
      setup.report(`An OTLP export was refused. ${error.message}`);
      sendStatus(request, response, error);
    }
  };
}
