/** Stores imported runs so that the parts of one trace become one run, whichever import brought them. */
import { runOfTrace } from "../formats/import/import-runs.ts";
import { SPANS_VERSION, withSharedMessages } from "../formats/import/spans/kept.ts";
import { mergeSpans } from "../formats/import/spans/merge.ts";
import type { Span } from "../formats/import/spans/span.ts";
import { db } from "./database.ts";
import { prepareImport, storeImports, type ImportOutcome, type Prepared } from "./imports.ts";
import type { RunRow } from "./run-row.ts";
import type { TakenKeys } from "./taken-keys.ts";

export type WithSpans = Prepared & { spans?: Span[] };

export async function mergeAndStore(
  batch: WithSpans[],
  collection: string,
  takenKeys?: TakenKeys,
): Promise<ImportOutcome[]> {
  const merged = await Promise.all(batch.map((one) => withEarlierSpans(one, collection)));
  const outcomes = await storeImports(merged, takenKeys);
  const traced = merged.flatMap(({ row, spans }) => (spans ? [{ ...row.imported, spans }] : []));
  if (traced.length > 0)
    await keepSpans(
      traced.map(({ lineage }) => lineage),
      new Map(traced.map(({ fingerprint, spans }) => [fingerprint, spans])),
      // On a full disk, a later part of the trace becomes a run of its own.
    ).catch(() => undefined);
  return outcomes;
}

async function withEarlierSpans(later: WithSpans, collection: string): Promise<WithSpans> {
  if (!later.spans) return later;
  for (const { row, spans } of await keptSpansOf(later.row.imported.lineage)) {
    const trace = row.source && mergeSpans(row.source, spans, later.spans);
    if (!row.source || !trace) continue;
    const run = await runOfTrace(trace, row.source.format, row.source.id);
    return { ...prepareImport(run, collection), spans: trace.spans, replaces: row.id };
  }
  return later;
}

/** The stored runs of a lineage that still have their spans. */
async function keptSpansOf(lineage: string): Promise<{ row: RunRow; spans: Span[] }[]> {
  const rows = await db.runs.where("imported.lineage").equals(lineage).toArray();
  if (rows.length === 0) return [];
  const kept = await db.spans.bulkGet(rows.map(({ id }) => id));
  return rows.flatMap((row, place) => {
    const one = kept[place];
    const isCurrent = one?.version === SPANS_VERSION && one.fingerprint === row.imported?.fingerprint;
    return isCurrent ? [{ row, spans: one.spans }] : [];
  });
}

/** Saves the spans of newly stored runs, matched by fingerprint. The runs are complete even if this fails. */
async function keepSpans(lineages: string[], byFingerprint: Map<string | undefined, Span[]>): Promise<void> {
  const rows = await db.runs.where("imported.lineage").anyOf(lineages).toArray();
  await db.spans.bulkPut(
    rows.flatMap(({ id: runId, imported }) => {
      const fingerprint = imported?.fingerprint;
      const spans = byFingerprint.get(fingerprint);
      return spans ? [{ runId, version: SPANS_VERSION, fingerprint, spans: withSharedMessages(spans) }] : [];
    }),
  );
}
