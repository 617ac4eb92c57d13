/** Follows the feed of `loopscope watch`, and stores its runs. */
import type { WatchStatus } from "../../formats/watch-feed.ts";
import { db } from "../../storage/database.ts";
import { WatchedRuns } from "../../storage/watched-runs.ts";
import { explain } from "../kit/explain.ts";
import { FeedFault, type Feed } from "./feed.ts";

/** An agent that `watch` runs may be done in seconds, and the server with it. */
const RETRY_MS = 1000;
/** Each write makes the open lists read again, so steps that come close together share one. */
const REST_MS = 100;
const RUNS_IN_A_WRITE = 50;
/** More runs than grow at once. Any beyond these are read while the server has no news.  */
const MANY_RUNS = 250;

export interface Connection {
  state: "connecting" | "live" | FeedFault["kind"] | "failed";
  /** The last that the server said of itself. */
  status?: WatchStatus;
  /** How many runs wait to be read, where they are many. */
  waiting?: number;
  /** Why it failed. */
  problem?: string;
  /** Tells of the last run that was passed over. */
  unread?: string;
}

type Report = (change: Partial<Connection>) => void;

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Retries after any fault, and ends only if the server turns out not to be `watch`. */
export async function follow(feed: Feed, report: Report): Promise<void> {
  const runs = new WatchedRuns({
    read: feed.run,
    passOver(id, error) {
      if (error instanceof FeedFault) throw error;
      report({ unread: `The run ${id} could not be read. ${explain(error)}` });
    },
  });
  for (;;) {
    const error = await readChanges(feed, runs, report).catch((thrown: unknown) => thrown);
    report(error instanceof FeedFault ? { state: error.kind } : { state: "failed", problem: explain(error) });
    if (error instanceof FeedFault && error.kind === "absent") return;
    await sleep(RETRY_MS);
  }
}

/** The latest changes go first, so thousands of old runs hold up none that is growing. */
async function readChanges(feed: Feed, runs: WatchedRuns, report: Report): Promise<never> {
  let status = await feed.status();
  let waiting: string[] = [];
  async function storeSome() {
    waiting.push(...(await runs.catchUp(waiting.splice(0, RUNS_IN_A_WRITE), status)));
    report({ status, waiting: waiting.length > MANY_RUNS ? waiting.length : 0 });
  }

  report({ state: "live", status, unread: "" });
  let next = feed.changes(await db.feedCursors.get(status.out));
  for (;;) {
    const changes = await next;
    status = changes.status;
    waiting = [...new Set([...changes.runIds, ...waiting])];
    // A server that is about to end takes the next question as the sign that its last steps were read.
    const older = Math.max(0, waiting.length - MANY_RUNS);
    do await storeSome();
    while (waiting.length > older);

    await sleep(REST_MS);
    next = feed.changes(changes.cursor);
    const news = { hasCome: false };
    void Promise.allSettled([next]).then(() => (news.hasCome = true));
    while (waiting.length > 0 && !news.hasCome) await storeSome();
    if (waiting.length === 0) await db.feedCursors.put(changes.cursor, status.out);
  }
}
