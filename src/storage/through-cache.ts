/** Works something out once for each stored run, and takes it from memory or the cache after that. */
import type { Run } from "../run/run.ts";
import type { CacheTable } from "./observation-cache.ts";
import type { RunRef } from "./run-ref.ts";
import { stampOf } from "./run-row.ts";
import { followRun } from "./runs.ts";

export interface Derivation<Value, Entry> {
  table: CacheTable<Entry>;
  derive: (run: Run, stamp: string) => Value;
  /** Whether what was worked out earlier is still true of this run. */
  holds: (earlier: Value | Entry, ref: RunRef) => boolean;
  pack: (value: Value) => Entry;
  unpack: (entry: Entry) => Value;
}

export interface CacheOptions<Value> {
  /** Values by id, from earlier calls. Those that still hold are not read again, and the others are added as they come. */
  known?: Map<string, Value>;
  /** It is awaited between batches, and may throw to abandon the rest. */
  onProgress?: (share: number) => unknown;
}

/** The cache is read in large batches. Runs are read in small ones, since they come with all their text. */
const BATCH = { cached: 500, fresh: 50 };

/** Gives the values in the order of `refs`. A run that is damaged or gone is left out. */
export async function throughCache<Value, Entry>(
  refs: readonly RunRef[],
  { table, derive, holds, pack, unpack }: Derivation<Value, Entry>,
  { known, onProgress }: CacheOptions<Value>,
): Promise<[RunRef, Value][]> {
  const found = new Map<string, Value>();
  const missing = () => refs.filter(({ id }) => !found.has(id));
  function keep(id: string, value: Value) {
    found.set(id, value);
    known?.set(id, value);
  }
  for (const ref of refs) {
    const value = known?.get(ref.id);
    if (value && holds(value, ref)) found.set(ref.id, value);
  }

  const batches = inBatches(missing(), BATCH.cached);
  const read = (batch: RunRef[] = []) => table.read(batch.map(({ id }) => id));
  let reading = read(batches[0]);
  for (const [turn, batch] of batches.entries()) {
    const entries = await reading;
    // The browser fetches the next batch while this one is unpacked.
    reading = read(batches[turn + 1]);
    for (const [place, ref] of batch.entries()) {
      const entry = entries[place];
      if (entry && holds(entry, ref)) keep(ref.id, unpack(entry));
    }
    await onProgress?.(found.size / refs.length);
  }

  async function deriveFresh({ id }: RunRef): Promise<[string, Value]> {
    // The stamp is of the row that was read with these events, which may be newer than the caller's.
    const { run, row } = await followRun(id);
    return [id, derive(run, stampOf({ ...row, status: run.status }))];
  }
  for (const batch of inBatches(missing(), BATCH.fresh)) {
    const results = await Promise.allSettled(batch.map(deriveFresh));
    const fresh = results.flatMap((result) => (result.status === "fulfilled" ? [result.value] : []));
    for (const [id, value] of fresh) keep(id, value);
    await table.write(fresh.map(([id, value]) => [id, pack(value)]));
    await onProgress?.(found.size / refs.length);
  }

  return refs.flatMap((ref) => {
    const value = found.get(ref.id);
    return value ? [[ref, value]] : [];
  });
}

function inBatches<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, turn) =>
    items.slice(turn * size, (turn + 1) * size),
  );
}
