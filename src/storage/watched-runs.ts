/** Brings stored runs up to date with the feed of `loopscope watch`. */
import { LRUCache } from "lru-cache";
import { Recorder, Recording } from "../analysis/recording.ts";
import { replay } from "../analysis/replay.ts";
import type { Policy } from "../engine/policy.ts";
import { kindsOf } from "../engine/tool-rules.ts";
import type { RunUpdate, WatchStatus } from "../formats/watch-feed.ts";
import { eventsOf, type RunEvent } from "../run/events.ts";
import { db } from "./database.ts";
import { readEvents, replaceEvents } from "./run-events.ts";
import { rowOf, WATCHED, type RunRow } from "./run-row.ts";

/**
 * Growing runs keep their recordings in memory, up to this many events in all, so a new step does not mean observing
 * the whole run again.
 */
const MOST_EVENTS_KEPT = 200_000;

interface Source {
  /** Gives nothing for a run that the server no longer has. */
  read(id: string, cursor?: string): Promise<RunUpdate | undefined>;
  /** Told of a run that cannot be read. The others are stored all the same, unless it throws. */
  passOver(id: string, error: unknown): undefined;
}

type Setting = Pick<WatchStatus, "out" | "policy" | "startedAtMs">;

interface Observed {
  cursor: string;
  events: RunEvent[];
  recorder: Recorder;
}

interface Write {
  /** The row that the update was asked for. */
  before: RunRow | undefined;
  row: RunRow;
  update: RunUpdate;
}

export class WatchedRuns {
  readonly #source: Source;
  readonly #observed = new LRUCache<string, Observed>({
    maxSize: MOST_EVENTS_KEPT,
    sizeCalculation: ({ events }) => events.length + 1,
  });

  constructor(source: Source) {
    this.#source = source;
  }

  /** Stores what these runs have gained, in one write. Gives the ids of those that another tab wrote meanwhile. */
  async catchUp(ids: string[], setting: Setting): Promise<string[]> {
    const seen = await db.feedRuns.bulkGet(ids);
    const prepared = await Promise.all(
      ids.map(async (id, place) => {
        const before = (await db.transaction("r", db.runs, db.trash, () => find(id)))?.row;
        const wasDeleted = !before && seen[place];
        if (wasDeleted) return undefined;
        return this.#prepare(id, before, setting).catch((error: unknown) => this.#source.passOver(id, error));
      }),
    );
    const writes = prepared.filter((one) => one !== undefined);
    const written = await db.transaction("rw", db.runs, db.chunks, db.trash, () =>
      Promise.all(writes.map(write)),
    );
    await db.feedRuns.bulkPut(writes.map(({ row: { id } }) => ({ id })));
    return writes.filter((_, place) => !written[place]).map(({ row }) => row.id);
  }

  async #prepare(
    id: string,
    before: RunRow | undefined,
    { out, policy, startedAtMs }: Setting,
  ): Promise<Write | undefined> {
    const held = before?.watched;
    const update = await this.#source.read(id, held?.cursor);
    if (!update || (update.cursor === held?.cursor && out === held.out)) return undefined;

    const { header, via, from, cursor } = update;
    const isAppended = from === before?.cursor;
    const kept = this.#observed.get(id);
    const earlier = kept?.cursor === held?.cursor ? kept : undefined;
    const events = [...(earlier?.events ?? (await readEvents(id))).slice(0, from), ...update.events];
    const recorder = (isAppended && earlier?.recorder) || new Recorder({ tools: {} });
    for (const event of recorder === earlier?.recorder ? update.events : events) recorder.add(event);
    this.#observed.set(id, { cursor, events, recorder });

    const row = rowOf({ collection: WATCHED, ...header, events });
    // The agent of a run that an earlier proxy left is not at work, until it is heard from again.
    const isLeftOver = via === "proxy" && lastEventMsOf(row) < startedAtMs;
    const firstSeenMs = isLeftOver ? 0 : lastEventMsOf(row);
    const watched = {
      out,
      via,
      cursor,
      revision: (held?.revision ?? 0) + Number(!isAppended),
      title: header.title,
      grewAtMs: held ? (update.events.length > 0 ? Date.now() : held.grewAtMs) : firstSeenMs,
      wouldStop: wouldStop(via, events, recorder.recording, policy.policy),
    };
    return { before, update, row: { ...row, cursor: events.length, watched } };
  }
}

/** A deleted run is kept up to date for as long as the deletion can be undone. */
async function find(id: string): Promise<{ row: RunRow; deletedAtMs?: number } | undefined> {
  const row = await db.runs.get(id);
  return row ? { row } : db.trash.get(id);
}

async function write({ before, row: fresh, update }: Write): Promise<boolean> {
  const { id } = fresh;
  const { row: stored, deletedAtMs } = (await find(id)) ?? {};
  if (stored?.watched?.cursor !== before?.watched?.cursor) return false;
  await replaceEvents(id, update.from, update.events);
  const row = stored ? withEditsOf(stored, fresh) : fresh;
  await (deletedAtMs === undefined ? db.runs.put(row) : db.trash.put({ id, deletedAtMs, row }));
  return true;
}

function withEditsOf({ title, label, collection, storedAtMs, watched }: RunRow, fresh: RunRow): RunRow {
  return { ...fresh, title: title === watched?.title ? fresh.title : title, label, collection, storedAtMs };
}

function lastEventMsOf({ startedAt, totals }: RunRow): number {
  return startedAt ? Math.min(Date.now(), Date.parse(startedAt) + totals.elapsedMs) : 0;
}

/** Only a proxied run records its verdicts. */
function wouldStop(via: RunUpdate["via"], events: RunEvent[], recording: Recording, policy: Policy) {
  if (via === "proxy") {
    const verdicts = eventsOf(events, "guard-fired").map(({ verdict }) => verdict);
    return verdicts.find(({ action, isObserved }) => action === "stop" && isObserved)?.guard;
  }
  const hasKinds = Object.keys(kindsOf(policy).tools).length > 0;
  return replay(hasKinds ? Recording.of(events, policy) : recording, policy).stop?.guard;
}
