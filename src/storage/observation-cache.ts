/** A cache of what the engine has derived from stored runs. Nothing is lost if it is emptied, or cannot be written. */
import { Dexie } from "dexie";
import type { Survey } from "../analysis/survey.ts";
import type { RunTotals } from "../analysis/tune/running-totals.ts";
import type { Point } from "../analysis/tune/sample.ts";
import type { GuardKey } from "../engine/policy.ts";
import type { ToolKind } from "../run/values.ts";
import type { PackedRecording } from "./packed-recording.ts";

/** A digest of the engine's source, which `vite.config.ts` works out. Any change to a guard gives another. */
declare const ENGINE_VERSION: string;

/**
 * What is needed to tell whether a cached entry is still valid, and a few facts that can be read without unpacking
 * it.
 */
export interface Summary {
  stamp: string;
  /** The tools that it calls, each with the kind that it was seen as and the kind that a policy gave it. */
  tools: { name: string; kind: ToolKind; ruled: ToolKind | undefined }[];
  /** The guards that its content lets be tested. */
  tested: GuardKey[];
}

export interface CacheEntry extends Summary {
  point: Point;
  recording: PackedRecording;
  /** Each request's position, and then its two sizes. */
  libraryInputs: number[];
}

export type TotalledRun = Summary & RunTotals;

/** Many runs' totals. They are one entry, since reading an entry for each run would take seconds. */
export interface KeptTotals {
  /** All of the policy and the tool kinds that they depend on. */
  key: string;
  runs: TotalledRun[];
}

export interface KeptRecording {
  stamp: string;
  /** The tool kinds that it was observed under. */
  kinds: string;
  recording: PackedRecording;
}

export interface KeptSurvey {
  stamp: string;
  survey: Survey;
}

// A database of its own, so that the one with the user's runs needs no new version, and no screen wakes for a write.
const cache = new Dexie("loopscope-observations", { cache: "disabled" });
cache.version(1).stores({ samples: "", recordings: "", surveys: "" });
cache.version(2).stores({ totals: "" });

/** Cache entries by id. Entries that another engine version wrote read as missing. */
export interface CacheTable<Entry> {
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

export const cachedSamples = cacheTable<CacheEntry>("samples");
export const cachedRecordings = cacheTable<KeptRecording>("recordings");
export const cachedSurveys = cacheTable<KeptSurvey>("surveys");
export const cachedTotals = cacheTable<KeptTotals>("totals");

export async function forgetCached(ids: string[]): Promise<void> {
  await Promise.allSettled(
    cache.tables.map((table) => (table.name === "totals" ? table.clear() : table.bulkDelete(ids))),
  );
}
