/** Puts the parts of `loopscope watch` together: one server, three ways in, and one journal. */
import { once } from "node:events";
import type { Server } from "node:http";
import { isIPv6, type AddressInfo } from "node:net";
import type { PolicyChoice } from "../engine/presets.ts";
import type { Ledger } from "../engine/supervisor/ledger.ts";
import { TOKEN_PARAMETER, WATCH_SCREEN, type WatchStatus } from "../formats/watch-feed.ts";
import { digestOf } from "../run/digest.ts";
import { redactorOf, secretsIn } from "../run/secrets.ts";
import type { FileJournal } from "./journal/journal.ts";
import type { OutFolder } from "./journal/out-folder.ts";
import type { Journal, ProxySetup } from "./ports.ts";
import { Budget } from "./proxy/budget.ts";
import { createProxy } from "./proxy/proxy.ts";
import { isLoopback, tokenPath } from "./server/access.ts";
import type { Handler } from "./server/answer.ts";
import { ChangeLog } from "./server/change-log.ts";
import { createFeed } from "./server/feed.ts";
import { createWatchServer } from "./server/server.ts";
import { follow } from "./traces/follow.ts";
import { LIMITS, type Limits } from "./traces/limits.ts";
import { createOtlpReceiver } from "./traces/otlp.ts";
import { SpanStore } from "./traces/span-store.ts";
import { TracedRuns } from "./traces/traced-runs.ts";

const MOST_NOTICES = 5;

export type PolicyInForce = Pick<WatchStatus, "policy" | "policyProblem">;

export interface WatchSetup extends Pick<ProxySetup, "upstreams" | "mode" | "prices" | "needsPrices"> {
  report: (problem: string) => void;
  budgetUsd?: number | undefined;
  host: string;
  /** Starts the server listening, and resolves once it does. */
  listen(server: Server): Promise<unknown>;
  out: OutFolder;
  journal: FileJournal;
  policy(): PolicyInForce;
  /** Only where the policy is a file. */
  putPolicy?: ((choice: PolicyChoice) => void) | undefined;
  following: string[];
  command: string | null;
  app: Handler;
  limits?: Limits;
}

export interface Watch {
  /** Opens the app, with the token. */
  link: string;
  status: () => WatchStatus;
  /** Tells open pages that the policy has changed. */
  noteStatus(): void;
  /** Resolves once all that arrived is recorded. */
  close(): Promise<void>;
}

export async function startWatch(setup: WatchSetup): Promise<Watch> {
  const { host, out, journal, upstreams, mode, following, command, report, limits = LIMITS } = setup;
  const token = out.token();
  const changes = new ChangeLog(journal, out.path);
  const runs = new TracedRuns(journal, limits, report, setup.prices);
  const secrets = secretsIn(process.env);
  const tracing = { runs, limits, report, redact: redactorOf(secrets) };
  const policy = () => setup.policy().policy.policy;
  const budget = setup.budgetUsd === undefined ? undefined : new Budget(setup.budgetUsd);
  let notices: string[] = [];
  function notify(problem: string): void {
    notices = [...new Set([...notices, problem])].slice(-MOST_NOTICES);
    changes.note();
    report(problem);
  }
  budget?.on("settled", () => changes.note()).on("passed", notify);
  const proxy = createProxy({
    budget,
    prices: setup.prices,
    needsPrices: setup.needsPrices,
    upstreams,
    secrets,
    mode,
    policy,
    journal,
    ledger: journalLedger(journal),
    report: notify,
  });
  const server = createWatchServer({
    host,
    token,
    report,
    routes: {
      proxy: (request, response) => proxy.handle(request, response),
      otlp: createOtlpReceiver({ ...tracing, store: new SpanStore(out) }),
      feed: createFeed({
        journal,
        changes,
        status,
        putPolicy: setup.putPolicy,
        stop: (runId) => proxy.stop(runId),
      }),
      app: setup.app,
    },
  });
  const startedAtMs = Date.now();
  await setup.listen(server);
  const base = baseUrlOf(host, server.address() as AddressInfo, token);

  function status(): WatchStatus {
    return {
      version: 1,
      startedAtMs,
      mode,
      ...setup.policy(),
      budget: budget ? { maxUsd: budget.maxUsd, spentUsd: budget.spentUsd } : null,
      notices,
      hasPolicyFile: setup.putPolicy !== undefined,
      addresses: {
        openai: `${base}/openai/v1`,
        anthropic: `${base}/anthropic`,
        otlp: `${base}/v1/traces`,
        ...(upstreams.azure && { azure: `${base}/azure` }),
      },
      upstreams: {
        openai: withoutSecrets(upstreams.openai),
        anthropic: withoutSecrets(upstreams.anthropic),
        ...(upstreams.azure && { azure: withoutSecrets(upstreams.azure) }),
      },
      following,
      out: out.path,
      command,
    };
  }

  const follower = following.length > 0 ? await follow(following, out.path, tracing) : undefined;
  return {
    link: `${base}/?${TOKEN_PARAMETER}=${token}${WATCH_SCREEN}`,
    status,
    noteStatus: () => changes.note(),
    async close() {
      await Promise.all([proxy.close(), follower?.close()]);
      runs.endAll();
      if (!journal.flush()) report(`Some steps were never written to ${out.path}.`);
      await changes.delivered();
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

/** A server on every address is named by loopback, which is sure to reach it from this machine. */
function baseUrlOf(host: string, { address, port }: AddressInfo, token: string): string {
  const name = address === "0.0.0.0" || address === "::" ? "127.0.0.1" : host;
  return `http://${isIPv6(name) ? `[${name}]` : name}:${port}${isLoopback(address) ? "" : tokenPath(token)}`;
}

/** A gateway's address may have a key as its password or in its query. */
function withoutSecrets({ origin, pathname }: URL): string {
  return origin + pathname.replace(/\/$/, "");
}

/** Today's spending, which outlasts a restart. A claim that is never settled, as after a kill, stays counted in full. */
export function journalLedger(journal: Journal, today = () => new Date().toDateString()): Ledger {
  let day = { key: "", totalUsd: 0 };
  return {
    claim(usd, allows) {
      const key = digestOf(`spending ${today()}`);
      if (key !== day.key)
        day = { key, totalUsd: journal.recall(key).reduce((sum: number, one) => sum + Number(one), 0) };
      const claimed = day;
      function add(moreUsd: number): void {
        claimed.totalUsd += moreUsd;
        if (moreUsd !== 0) journal.remember(key, moreUsd);
      }
      const todayUsd = Math.max(0, claimed.totalUsd);
      const granted = allows(todayUsd);
      if (granted) add(usd);
      return { todayUsd, granted, settle: (actualUsd) => granted && add(actualUsd - usd) };
    },
  };
}
