/** A cache of what the engine has derived from stored runs. Nothing is lost if it is emptied, or cannot be written. */
import { Dexie } from "dexie";
import type { StoredRecording } from "../analysis/recording.ts";
import type { Survey } from "../analysis/survey.ts";
import type { RunTotals } from "../analysis/tune/running-totals.ts";
import type { Sample } from "../analysis/tune/sample.ts";
import type { GuardKey } from "../engine/policy.ts";
import { readingOf, type ToolRules } from "../engine/tool-rules.ts";
import type { ToolKind } from "../run/values.ts";

/** A digest of the engine's source, which `vite.config.ts` works out. Any change to a guard gives another. */
declare const ENGINE_VERSION: string;

/** How a run was observed. */
export interface Observed {
  /** That of its row at the time. */
  stamp: string;
  /** The tools that it calls, each with the kind that it was seen as and what a policy said of reading it. */
  tools: { name: string; kind: ToolKind; ruled: string }[];
  /** The guards that its content lets be tested. */
  tested: GuardKey[];
}

/** All that is derived from one run. */
export interface DerivedRun extends Observed {
  /** Under the run's own tool kinds. The rest is under those that Tune last asked for. */
  survey: Survey;
  sample: Omit<Sample, "recording">;
  recording: StoredRecording;
}

export type TotalledRun = Observed & RunTotals;

/** The running totals that Tune last used. They are one entry, since reading one for each run would take seconds. */
export interface KeptTotals {
  /** The tool kinds and the parts of the policy that they depend on. */
  key: string;
  runs: TotalledRun[];
}

// It is apart from the user's data, so that no screen wakes when it is written.
const cache = new Dexie("loopscope-cache", { cache: "disabled" });
cache.version(1).stores({ runs: "", totals: "", costs: "" });

/** Cache entries by id. Entries that another engine version wrote read as missing. */
interface CacheTable<Entry> {
  read(ids: string[]): Promise<(Entry | undefined)[]>;
  write(entries: [id: string, entry: Entry][]): Promise<void>;
}

function cacheTable<Entry extends object>(name: string): CacheTable<Entry> {
  const table = cache.table<Entry & { engine: string }, string>(name);

  /** One request for a range is several times as fast as a request for each id, unless few in it are wanted. */
  async function rowsOf(ids: string[]) {
    const sorted = ids.toSorted();
    const range = table.where(":id").between(sorted[0], sorted.at(-1), true, true);
    const limit = 2 * ids.length;
    const keys = await range.clone().limit(limit).primaryKeys();
    if (keys.length === limit) return table.bulkGet(ids);
    const rows = await range.toArray();
    const byId = new Map(keys.map((id, place) => [id, rows[place]]));
    return ids.map((id) => byId.get(id));
  }

  return {
    async read(ids) {
      if (ids.length === 0) return [];
      const entries = await cache.transaction("r", table, () => rowsOf(ids)).catch(() => []);
      return entries.map((entry) => (entry?.engine === ENGINE_VERSION ? entry : undefined));
    },
    async write(entries) {
      const rows = entries.map(([, entry]) => ({ engine: ENGINE_VERSION, ...entry }));
      const ids = entries.map(([id]) => id);
      await table.bulkPut(rows, ids).catch(() => undefined);
    },
  };
}

export const cachedRuns = cacheTable<DerivedRun>("runs");
export const cachedTotals = cacheTable<KeptTotals>("totals");

/** What a run costs at the user's own prices, or `undefined` where they do not change it. */
export const cachedCosts = cacheTable<{ stamp: string; costUsd: number | null | undefined }>("costs");

export async function forgetCached(ids: string[]): Promise<void> {
  await Promise.allSettled([
    cache.table("runs").bulkDelete(ids),
    cache.table("costs").bulkDelete(ids),
    cache.table("totals").clear(),
  ]);
}

/** Whether observing the run now would give the same. Without `kinds`, any will do. */
export function isCurrent({ stamp, tools }: Observed, stampNow: string, kinds?: ToolRules): boolean {
  return stamp === stampNow && (!kinds || tools.every(({ name, ruled }) => readingOf(kinds, name) === ruled));
}
