/** The proxy of `loopscope watch`. `docs/watch.md` says what it does to requests and replies. */
import type { IncomingMessage, ServerResponse } from "node:http";
import { mayBeSecret, redactorOf, tagOf } from "../../run/secrets.ts";
import { messageOf } from "../../run/words.ts";
import type { Proxy, ProxySetup } from "../ports.ts";
import { AskedAgain } from "./asked-again.ts";
import { readUpTo, textOf, type Body } from "./body.ts";
import { readRequest, type ClientRequest } from "./client-request.ts";
import { Client, headOf } from "./client.ts";
import { Exchange } from "./exchange.ts";
import { LIMITS, type Limits } from "./limits.ts";
import { unreachable, type Line } from "./model-calls.ts";
import type { Respond } from "./responder.ts";
import { NO_AZURE, routeOf, upstreamsFor } from "./route.ts";
import { Runs } from "./runs.ts";
import { whyUncounted, whyUncountedRoute } from "./uncounted.ts";
import { Upstreams } from "./upstream.ts";
import type { WatchedRun } from "./watched-run.ts";

/** An agent meets the same problem at every step, so it is reported at most this often. */
const REPORT_EVERY_MS = 60_000;

export function createProxy(given: ProxySetup, limits: Limits = LIMITS): Proxy {
  const reported = new Set<string>();
  const setup: ProxySetup = {
    ...given,
    report(problem) {
      if (!reported.has(problem)) given.report(problem);
      reported.add(problem);
    },
  };
  const runs = new Runs(setup, limits);
  const upstreams = new Upstreams();
  const askedAgain = new AskedAgain();
  const sweeper = setInterval(() => {
    runs.evict();
    reported.clear();
  }, REPORT_EVERY_MS).unref();

  async function handle(request: IncomingMessage, client: Client): Promise<void> {
    // Codex falls back to HTTP at once on this status.
    if (request.headers.upgrade?.toLowerCase() === "websocket")
      return client.fail(426, "upgrade_required", "Loopscope cannot watch WebSockets. Use HTTP.");
    const route = routeOf(
      request.method ?? "",
      request.url ?? "",
      upstreamsFor(request.headers, setup.upstreams),
    );
    if (typeof route === "string") {
      if (route === NO_AZURE) setup.report(route);
      return client.fail(400, "invalid_request_error", route);
    }

    const upstream = new AbortController();
    client.gone.addEventListener("abort", () => upstream.abort(client.gone.reason));
    const send = upstreams.senderFor(request, route, upstream.signal);
    const redact = redactorOf({ ...setup.secrets, ...secretsOf(request) });
    const report = (problem: string) => setup.report(redact(problem));
    const forward = async (body: Body) => {
      try {
        const response = await send(body);
        await client.send(headOf(response), { bytes: Buffer.alloc(0), rest: response });
      } catch (error) {
        client.fail(502, "upstream_failed", unreachable(route.upstream, error).message);
      }
    };
    const { wire } = route;
    const refuse = (why: string) => {
      report(why);
      request.resume();
      client.fail(400, "loopscope_uncounted", redact(why));
    };
    const whyNot = wire ? undefined : whyUncountedRoute(setup, request.method, route.path);
    if (whyNot) return refuse(whyNot);
    if (!wire) return forward(await readUpTo(request, 0));

    const original = await readUpTo(request, limits.bodyBytes);
    const text = await textOf(original, request.headers["content-encoding"], limits.bodyBytes);
    const line: Line = { client, send, original, report, ended: upstream.signal, maxBytes: limits.bodyBytes };
    let respond: Respond | undefined;
    try {
      const asked =
        runs.holds.length >= limits.callsInFlight
          ? `came while ${limits.callsInFlight} others were in flight`
          : text === undefined
            ? `is larger than ${limits.bodyBytes / 1e6} MB, or cannot be unzipped`
            : readRequest(request, route, wire, text, redact);
      const why = whyUncounted(setup, asked);
      if (why) return refuse(why);
      if (typeof asked === "string") report(`A request was forwarded unwatched, because it ${asked}.`);
      else respond = await watch(asked, line, upstream);
    } catch (error) {
      report(faultOf(error));
    }
    if (respond) return respond();
    const why = whyUncounted(setup, "could not be watched");
    return why ? refuse(why) : forward(original);
  }

  /** Gives nothing where the request has yet to be forwarded. */
  async function watch(
    asked: ClientRequest,
    line: Line,
    upstream: AbortController,
  ): Promise<Respond | undefined> {
    await runs.awaitAbandoned(asked.marks);
    let release = () => {};
    const released = new Promise<void>((resolve) => (release = resolve));
    const run: WatchedRun = runs.admit(asked, { upstream, released });
    const answered = askedAgain.note(asked);
    const exchange = new Exchange(run, asked, line);
    let respond: Respond | undefined;
    try {
      respond = await exchange.answer();
      const again = run.memo.open && !run.log.hasEnded && answered();
      if (again) line.report(again);
      runs.release(run);
    } catch (error) {
      runs.release(run, { isSound: false });
      line.report(faultOf(error));
      respond ??= exchange.unwatched;
    }
    release();
    return respond;
  }

  return {
    handle(request: IncomingMessage, response: ServerResponse) {
      const client = new Client(response);
      // All that is left to fail is the client's own connection.
      return handle(request, client).catch(() => client.hangUp());
    },

    stop: (runId) => setup.mode === "enforce" && runs.stop(runId),

    async close() {
      clearInterval(sweeper);
      const { holds } = runs;
      for (const { upstream } of holds) upstream.abort("Loopscope was closed.");
      await Promise.all(holds.map(({ released }) => released));
      upstreams.close();
    },
  };
}

function faultOf(error: unknown): string {
  return `Loopscope failed to watch a request, which was passed on unwatched. ${messageOf(error)}`;
}

const SECRET_NAME = /authorization|api[-_]?key|^key$|token$|secret|^cookie$/i;

/** A request's own keys, by their tags. An upstream's error may quote one. */
function secretsOf({ headers, url = "" }: IncomingMessage): Record<string, string> {
  const query = new URLSearchParams(url.split("?")[1]);
  const keys = [...Object.entries(headers), ...query].flatMap(([name, value]) =>
    SECRET_NAME.test(name) ? String(value).replace(/^\w+ /, "") : [],
  );
  return Object.fromEntries(keys.filter(mayBeSecret).map((key) => [tagOf(key), key]));
}
