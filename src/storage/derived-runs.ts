/** What the engine derives from stored runs. That is slow, so it is done once for each run and kept in the cache. */
import { Recording } from "../analysis/recording.ts";
import { surveyOf, type Survey } from "../analysis/survey.ts";
import { testabilityOf } from "../analysis/testability.ts";
import { Timeline } from "../analysis/timeline.ts";
import { sampleFrom, toolKindsOf, type Sample } from "../analysis/tune/sample.ts";
import { choiceOf } from "../engine/policy-file.ts";
import { PRESETS } from "../engine/presets.ts";
import { readingOf, type ToolRules } from "../engine/tool-rules.ts";
import { cachedRuns, isCurrent, type DerivedRun, type Observed } from "./cache.ts";
import { stampOf } from "./run-row.ts";
import { followRun, type RunRef } from "./runs.ts";

export interface SurveyedRun extends Observed {
  survey: Survey;
}

export interface ObservedRun extends Observed {
  sample: Sample;
}

interface Options<Value> {
  /** Values by id, from earlier calls. Those that are still current are not read again, and the others are added. */
  known?: Map<string, Value>;
  /** It is awaited between batches, and may throw to abandon the rest. */
  onProgress?: (share: number) => unknown;
}

/** The loops of these runs, in their order. A run that is damaged or gone is left out. */
export async function surveyRuns(
  refs: readonly RunRef[],
  options: Options<SurveyedRun> = {},
): Promise<Survey[]> {
  const found = await readDerived(refs, undefined, options, ({ stamp, tools, tested, survey }) => ({
    stamp,
    tools,
    tested,
    survey,
  }));
  // A title and a label are the user's to change, and nothing derived depends on them.
  return found.map(([{ title, success }, { survey }]) => ({ ...survey, title, success }));
}

/** These runs as Tune needs them, observed under these tool kinds. A run that is damaged or gone is left out. */
export async function observeRuns(
  refs: readonly RunRef[],
  kinds: ToolRules,
  options: Options<ObservedRun> = {},
): Promise<ObservedRun[]> {
  const found = await readDerived(refs, kinds, options, ({ stamp, tools, tested, sample, recording }) => ({
    stamp,
    tools,
    tested,
    sample: { recording: Recording.fromStored(recording), ...sample },
  }));
  return found.map(([{ title, success }, observed]) => ({
    ...observed,
    sample: { ...observed.sample, title, success },
  }));
}

/** The cache is read in large batches. Runs are read in small ones, since they come with all their text. */
const BATCH = { cached: 500, fresh: 50 };

/** Takes what `pick` wants of each run's record from memory, else from the cache, and else derives the record. */
async function readDerived<Value extends Observed>(
  refs: readonly RunRef[],
  kinds: ToolRules | undefined,
  { known = new Map(), onProgress }: Options<Value>,
  pick: (derived: DerivedRun) => Value,
): Promise<[RunRef, Value][]> {
  const found = new Map<string, Value>();
  const missing = () => refs.filter(({ id }) => !found.has(id));
  function keep(id: string, value: Value) {
    found.set(id, value);
    known.set(id, value);
  }
  for (const { id, stamp } of refs) {
    const value = known.get(id);
    if (value && isCurrent(value, stamp, kinds)) found.set(id, value);
  }

  const batches = inBatches(missing(), BATCH.cached);
  const read = (batch: RunRef[] = []) => cachedRuns.read(batch.map(({ id }) => id));
  let reading = read(batches[0]);
  for (const [turn, batch] of batches.entries()) {
    const records = await reading;
    // The browser fetches the next batch while this one is unpacked.
    reading = read(batches[turn + 1]);
    for (const [place, { id, stamp }] of batch.entries()) {
      const derived = records[place];
      if (derived && isCurrent(derived, stamp, kinds)) keep(id, pick(derived));
    }
    await onProgress?.(found.size / refs.length);
  }

  for (const batch of inBatches(missing(), BATCH.fresh)) {
    const results = await Promise.allSettled(batch.map(({ id }) => derive(id, kinds)));
    const fresh = results.flatMap((result) => (result.status === "fulfilled" ? [result.value] : []));
    for (const [id, derived] of fresh) keep(id, pick(derived));
    await cachedRuns.write(fresh);
    await onProgress?.(found.size / refs.length);
  }

  return refs.flatMap((ref) => {
    const value = found.get(ref.id);
    return value ? [[ref, value]] : [];
  });
}

async function derive(id: string, asked: ToolRules | undefined): Promise<[string, DerivedRun]> {
  const { run, row } = await followRun(id);
  const own = choiceOf(run).policy;
  const kinds = asked ?? own;
  const timeline = Timeline.of(run, own);
  const hasOwnKinds = timeline.calls.every(
    ({ request: { tool } }) => readingOf(kinds, tool) === readingOf(own, tool),
  );
  const observed = sampleFrom(run, hasOwnKinds ? timeline.recording : Recording.of(run.events, kinds));
  const { recording, ...sample } = observed;
  const derived = {
    // The row that was read with these events may be newer than the caller's.
    stamp: stampOf({ ...row, status: run.status }),
    tools: [...toolKindsOf(observed)].map(([name, kind]) => ({
      name,
      kind,
      ruled: readingOf(kinds, name),
    })),
    tested: testabilityOf(recording, PRESETS.balanced).tested,
    survey: surveyOf(run, timeline),
    sample,
    recording: recording.toStored(),
  };
  return [id, derived];
}

function inBatches<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, turn) =>
    items.slice(turn * size, (turn + 1) * size),
  );
}
