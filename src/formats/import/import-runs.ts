import type { Run } from "../../run/run.ts";
import { messageOf } from "../../run/words.ts";
import type { Restored } from "../export/loopscope.ts";
import { FileReader, finishReaders, type Found } from "./file-reader.ts";
import type { Format, FormatReader } from "./format.ts";
import { JsonSplitter } from "./json-splitter.ts";
import { LIMITS, type Limits } from "./limits.ts";
import { HEAD_CHARS, isArchive, notATrace } from "./not-a-trace.ts";
import { runProblem, type Problem } from "./problem.ts";
import { Refusals } from "./refusals.ts";
import { textChunksOf, type Source } from "./text-chunks.ts";
import { toRun, type Pricer } from "./to-run.ts";
import { NO_TRACE_FILE, type PassedOver } from "./trace-file.ts";
import type { Trace } from "./trace.ts";
import { unreadIn, UnreadTally } from "./unread.ts";

export type Imported =
  | { run: Run; file: string; spans?: Trace["spans"] }
  | { passedOver: PassedOver }
  | { problem: Problem };

/**
 * Gives each run as soon as it is whole, so that memory does not follow the size of the input. A backup's
 * policies and scenarios go to `onSaved`.
 */
export async function* importRuns(
  sources: readonly Source[],
  limits = LIMITS,
  onSaved?: (saved: Restored) => void,
): AsyncGenerator<Imported> {
  const runsByFile = new Map<string, number>();
  const tally = new UnreadTally();
  const refusals = new Refusals();
  const mayPassOver = new Set(sources.filter(({ inFolder }) => inFolder).map(({ name }) => name));
  for await (const found of findTraces(sources, limits)) {
    if ("problem" in found) mayPassOver.delete(found.problem.file);
    if (!("trace" in found)) {
      if ("saved" in found) onSaved?.(found.saved);
      else if ("unread" in found) tally.add(found.file, found.unread);
      else yield found;
      continue;
    }
    const { trace, format } = found;
    const { file } = trace;
    const number = (runsByFile.get(file) ?? 0) + 1;
    runsByFile.set(file, number);
    const fallbackId = `${file}#${number}`;
    for (const unread of unreadIn(trace)) tally.add(file, unread);
    if (!refusals.admits(trace, format)) continue;
    try {
      yield { file, run: await runOfTrace(trace, format, fallbackId, limits), spans: trace.spans };
    } catch (error) {
      yield { problem: runProblem(file, { id: trace.id ?? fallbackId }, error) };
    }
  }
  yield* refusals.report(mayPassOver);
  for (const problem of tally.problems()) yield { problem };
}

export async function runOfTrace(
  trace: Trace,
  format: string,
  fallbackId: string,
  limits = LIMITS,
): Promise<Run> {
  return toRun(trace, { format, fallbackId, limits, price: await pricerFor(trace) });
}

async function* findTraces(sources: readonly Source[], limits: Limits): AsyncGenerator<Found> {
  const shared = new Map<Format, FormatReader>();
  const filesWithoutOutput = new Set<string>();
  const foldersWithoutTraces = new Set(sources.map(({ inFolder }) => inFolder?.folder));
  for (const source of sources) {
    let isPassedOver = false;
    filesWithoutOutput.add(source.name);
    for await (const found of readFile(source, shared, limits)) {
      filesWithoutOutput.delete(source.name);
      isPassedOver = "passedOver" in found;
      yield found;
    }
    if (!isPassedOver) foldersWithoutTraces.delete(source.inFolder?.folder);
  }
  for (const file of foldersWithoutTraces)
    if (file !== undefined) yield { problem: { file, message: NO_TRACE_FILE } };
  const spanned = [...finishReaders(shared, sources[0]?.name ?? "")];
  yield* spanned;
  // A file's spans may have gone into a run that is credited to another file, so files are reported as empty only if
  // no spans gave a run.
  if (spanned.length > 0) return;
  for (const file of filesWithoutOutput)
    yield { problem: { file, message: "Its format is known, but it records no model call or tool call." } };
}

async function* readFile(
  source: Source,
  shared: Map<Format, FormatReader>,
  limits: Limits,
): AsyncGenerator<Found> {
  if (source.inFolder?.expected === "other") return yield { passedOver: { file: source.name } };
  let head = "";
  const splitter = new JsonSplitter(limits);
  const reader = new FileReader(source.name, shared);
  try {
    for await (const chunk of textChunksOf(source, limits)) {
      if (head.length < HEAD_CHARS && isArchive((head += chunk.slice(0, HEAD_CHARS))))
        return yield* withoutTrace(source, head);
      for (const piece of splitter.push(chunk)) yield* reader.take(piece);
      if (reader.isHopeless) break;
    }
    for (const piece of splitter.end()) yield* reader.take(piece);
  } catch (error) {
    reader.refuse(messageOf(error));
  }
  const explained = reader.holdsNoTrace ? withoutTrace(source, head) : [];
  yield* explained.length > 0 ? explained : reader.finish();
}

/**
 * Explains a file that holds no trace. Returns nothing for an unrecognised file that should have been one, since its
 * `FileReader` reports why.
 */
function withoutTrace({ name: file, inFolder }: Source, head: string): Found[] {
  const other = notATrace(head);
  if (!other) return inFolder?.expected === "maybe" ? [{ passedOver: { file } }] : [];
  if (!inFolder) return [{ problem: { file, message: other.message } }];
  return [{ passedOver: other.isRoutine ? { file } : { file, advice: other.message } }];
}

/** The price list is large, so it is loaded only for a trace that has tokens and no cost. */
async function pricerFor({ moves }: Trace): Promise<Pricer> {
  const needsPrices = moves.some(
    (move) => move.type === "agent" && move.reply?.usage && move.reply.costUsd === null,
  );
  return needsPrices ? (await import("../../run/prices/list-price.ts")).listCostUsd : () => null;
}
