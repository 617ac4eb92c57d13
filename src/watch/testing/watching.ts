import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import { Recording } from "../../analysis/recording.ts";
import { replay } from "../../analysis/replay.ts";
import { PRESETS } from "../../engine/presets.ts";
import { eventsOf, runEvent } from "../../run/events.ts";
import { LIMITS } from "../proxy/limits.ts";
import { createProxy } from "../proxy/proxy.ts";
import { startUpstream } from "./upstream.js";

export const LOOPS_ONLY = { ...PRESETS["loops-only"], daily: false };

/** Holds only JSON text, as a disk would. */
function memoryJournal() {
  const [runs, lists] = [new Map(), new Map()];
  const read = (id) => runs.get(id) && JSON.parse(runs.get(id));
  return {
    reads: 0,
    append(header, events) {
      for (const event of events) runEvent.parse(event);
      runs.set(
        header.id,
        JSON.stringify({ ...header, events: [...(read(header.id)?.events ?? []), ...events] }),
      );
    },
    read(id) {
      this.reads += 1;
      return read(id);
    },
    remember: (key, value) => void lists.set(key, [...(lists.get(key) ?? []), JSON.stringify(value)]),
    recall: (key) => (lists.get(key) ?? []).map((text) => JSON.parse(text)),
    runs: () => [...runs.keys()].map(read),
    text: () => JSON.stringify([[...runs], [...lists]]),
  };
}

/** A proxy in front of a scripted upstream, for the length of one test. */
export async function watching(
  script,
  { mode = "enforce", policy = {}, limits = {}, ledger, azure, secrets, ...more } = {},
) {
  const upstream = await startUpstream(script);
  const journal = memoryJournal();
  const start = () =>
    createProxy(
      {
        upstreams: { openai: new URL(`${upstream.url}/v1`), anthropic: new URL(upstream.url), azure },
        secrets,
        mode,
        journal,
        ledger,
        ...more,
        policy: () => watch.policy,
        report: (problem) => watch.problems.push(problem),
      },
      { ...LIMITS, ...limits },
    );
  const server = createServer((request, response) => void watch.proxy.handle(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const watch = {
    url: `http://127.0.0.1:${server.address().port}`,
    upstream,
    journal,
    policy: { ...LOOPS_ONLY, ...policy },
    problems: [],
    proxy: start(),
    runs: journal.runs,
    /** The new proxy has only the journal. */
    async restart() {
      await watch.proxy.close();
      watch.proxy = start();
    },
    /** The old proxy gets no chance to record anything. */
    kill() {
      watch.proxy = start();
    },
    post: (path, body, { headers, signal } = {}) =>
      fetch(watch.url + path, {
        method: "POST",
        headers: { "content-type": "application/json", ...headers },
        body: typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body),
        signal,
      }),
  };
  onTestFinished(async () => {
    await watch.proxy.close();
    server.closeAllConnections();
    server.close();
    upstream.close();
  });
  return watch;
}

const brief = ({ guard, action, toolCall }) => `${guard} ${action} ${toolCall}`;

export const verdictsOf = ({ events }) =>
  eventsOf(events, "guard-fired").map(({ verdict }) => brief(verdict));

export const replayedVerdictsOf = ({ events }, policy) =>
  replay(Recording.of(events, policy), policy).verdicts.map(brief);
