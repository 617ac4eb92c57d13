/** The app's client for the routes of `formats/watch-feed.ts`. */
import {
  FEED_ROUTES,
  TOKEN_HEADER,
  type Changes,
  type FeedError,
  type RunUpdate,
  type WatchStatus,
} from "../../formats/watch-feed.ts";

const FEED_VERSION: WatchStatus["version"] = 1;
/** Longer than the server waits for a change. A connection that died in silence, as in sleep, ends no other way. */
const PATIENCE_MS = 60_000;

const FAULTS = {
  lost: "loopscope watch does not answer.",
  refused: "loopscope watch did not accept this page's token.",
  absent: "The server at this address is not loopscope watch.",
  outdated: "This page and loopscope watch are of different versions.",
};

/** Why the feed as a whole cannot be read. */
export class FeedFault extends Error {
  readonly kind: keyof typeof FAULTS;

  constructor(kind: keyof typeof FAULTS) {
    super(FAULTS[kind]);
    this.kind = kind;
  }
}

export type Feed = ReturnType<typeof feedAt>;

/** `page` is the app's address, which the routes are relative to. */
export function feedAt(page: string, token: string) {
  /** Gives nothing where the server has no such thing. */
  async function ask<Answer>(route: string, method = "GET", body?: string): Promise<Answer | undefined> {
    const lose = () => Promise.reject(new FeedFault("lost"));
    const response = await fetch(new URL(route, page), {
      method,
      body,
      headers: { [TOKEN_HEADER]: token },
      cache: "no-store",
      signal: AbortSignal.timeout(PATIENCE_MS),
    }).catch(lose);
    if (response.status === 401) throw new FeedFault("refused");
    // A static host may answer every path with a page, and a gateway answers with one while its server is down.
    if (!response.headers.get("content-type")?.includes("json"))
      return response.status >= 500 ? lose() : undefined;
    const answer: unknown = await response.json().catch(lose);
    if (response.ok) return answer as Answer;
    if (response.status === 404) return undefined;
    throw new Error((answer as FeedError).error.message);
  }

  async function need<Answer>(route: string): Promise<Answer> {
    const answer = await ask<Answer>(route);
    if (!answer) throw new FeedFault("absent");
    return answer;
  }

  return {
    async status() {
      const status = await need<WatchStatus>(FEED_ROUTES.status);
      if (status.version !== FEED_VERSION) throw new FeedFault("outdated");
      return status;
    },
    changes: (cursor?: string) => need<Changes>(FEED_ROUTES.changes(cursor)),
    run: (id: string, cursor?: string) => ask<RunUpdate>(FEED_ROUTES.run(id, cursor)),
    putPolicy: (file: string) => ask(FEED_ROUTES.policy, "PUT", file),
    async stop(id: string) {
      if (!(await ask(FEED_ROUTES.stop(id), "POST")))
        throw new Error("loopscope watch does not have this run.");
    },
  };
}
