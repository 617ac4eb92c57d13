/**
 * What `loopscope watch` tells the app. It prints a link such as `http://127.0.0.1:4517/?token=…#/watch`, and the app
 * sends that token in `TOKEN_HEADER`. Answers are JSON. A refusal is a `FeedError`, with 401 for a wrong token.
 */
import type { PolicyChoice } from "../engine/presets.ts";
import type { RunEvent } from "../run/events.ts";
import type { RunHeader } from "../run/run.ts";
import type { Step } from "./journal.ts";

export const TOKEN_PARAMETER = "token";
export const TOKEN_HEADER = "x-loopscope-token";
export const WATCH_SCREEN = "#/watch";

/** The routes are relative to the page, whose own path holds the token where the server listens beyond loopback. */
export const FEED_ROUTES = {
  /** GET gives `WatchStatus`. */
  status: "feed/status",
  /** GET gives `Changes`. With a cursor, it waits up to 25 seconds for a run or the status to change. */
  changes: (cursor?: string) => withCursor("feed/changes", cursor),
  /** GET gives `RunUpdate`, or 404. Without a cursor, it gives the whole run. */
  run: (id: string, cursor?: string) => withCursor(`feed/runs/${encodeURIComponent(id)}`, cursor),
  /** PUT takes a policy file, writes it over the one in force and gives `{}`, or 409 where that is a preset. */
  policy: "feed/policy",
  /** POST stops a run by hand and gives `{}`, or 409 where the run is only observed or has ended. */
  stop: (id: string) => `feed/runs/${encodeURIComponent(id)}/stop`,
};

function withCursor(route: string, cursor: string | undefined): string {
  return cursor === undefined ? route : `${route}?cursor=${encodeURIComponent(cursor)}`;
}

export interface WatchStatus {
  /** The feed's version. A page from the browser's cache may be older than the server. */
  version: 1;
  startedAtMs: number;
  mode: "observe" | "enforce";
  /** The policy in force. `name` is what `--policy` gave: a preset or a file. */
  policy: PolicyChoice & { name: string };
  hasPolicyFile: boolean;
  /** Why the policy file cannot be read just now, while the last good one stays in force. */
  policyProblem: string | null;
  /** `--budget`, and how much of it the finished calls have used. */
  budget: { maxUsd: number; spentUsd: number } | null;
  /** The latest problems that the proxy has reported, such as a model with no price, oldest first. */
  notices: string[];
  /** What to give an agent as `OPENAI_BASE_URL`, `ANTHROPIC_BASE_URL` and `OTEL_EXPORTER_OTLP_TRACES_ENDPOINT`. */
  addresses: { openai: string; anthropic: string; otlp: string; azure?: string };
  /** Azure has an upstream, and an address for `AZURE_OPENAI_ENDPOINT`, only where the user has named one. */
  upstreams: { openai: string; anthropic: string; azure?: string };
  /** The folders of logs that it follows, as absolute paths. */
  following: string[];
  /** The folder that runs are written to, as an absolute path. Cursors hold for this folder, across restarts. */
  out: string;
  /** The program that it runs, without its arguments, which may hold a key. */
  command: string | null;
}

export interface Changes {
  /** The runs that changed since the cursor, or all runs without one, latest first. Some may prove unchanged. */
  runIds: string[];
  cursor: string;
  status: WatchStatus;
}

export interface RunUpdate {
  /** The latest header. An ended run opens again if more of it arrives. */
  header: RunHeader;
  /** Only a proxied run records its verdicts. The others are judged by replaying them under the policy in force. */
  via: Step["via"];
  /**
   * The place in the run of the first of `events`. Where it is less than the number of events that the reader holds,
   * the run was replaced from there on: a late span or log line can change earlier events, or remove some.
   */
  from: number;
  events: RunEvent[];
  /** Marks what the reader now holds of this run. One that the server does not know gives the whole run again. */
  cursor: string;
}

export interface FeedError {
  error: { message: string };
}
