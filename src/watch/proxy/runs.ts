/** Holds the runs that requests may continue. Only the recent ones stay in memory. */
import { setTimeout as sleep } from "node:timers/promises";
import { isMainAgent } from "../../formats/conversations/hints.ts";
import type { Marks } from "../../formats/conversations/marks.ts";
import { findConversation, type Search } from "../../formats/conversations/match.ts";
import type { Run } from "../../run/run.ts";
import type { ProxySetup } from "../ports.ts";
import type { ClientRequest } from "./client-request.ts";
import type { Limits } from "./limits.ts";
import { Memos, type Memo } from "./memo.ts";
import { placeOf, RunLog } from "./run-log.ts";
import { SharedRun } from "./shared-run.ts";
import { WatchedRun } from "./watched-run.ts";

/** Only agents with the very same history share a mark, and of those only the latest can still be at work. */
const MOST_CANDIDATES = 500;
const HANG_UP_MS = 50;

/** A request's hold on its run. A run takes one request at a time. */
export interface Hold {
  /** Ends the request's call to the upstream. */
  upstream: AbortController;
  released: Promise<void>;
}

export class Runs {
  readonly #setup: ProxySetup;
  readonly #limits: Limits;
  readonly #memos: Memos;
  /** From the one that has been idle for longest. */
  readonly #idle = new Map<string, { run: WatchedRun; sinceMs: number }>();
  readonly #busy = new Map<string, { run: WatchedRun; hold: Hold }>();

  constructor(setup: ProxySetup, limits: Limits) {
    this.#setup = setup;
    this.#limits = limits;
    this.#memos = new Memos(setup);
  }

  get holds(): Hold[] {
    return [...this.#busy.values()].map(({ hold }) => hold);
  }

  /**
   * A retry may come a moment before the proxy learns that the client gave up on its first try. It then waits, so
   * that it finds its run free.
   */
  async awaitAbandoned({ request }: Marks): Promise<void> {
    const twin = [...this.#busy.values()].find(({ run }) => run.memo.request === request);
    if (!twin) return;
    const { upstream, released } = twin.hold;
    const hasHistory = twin.run.log.supervisor.calls.next > 1;
    if (hasHistory && !upstream.signal.aborted) await sleep(HANG_UP_MS);
    if (upstream.signal.aborted) await released;
  }

  /** Gives the request's run, which has heard it, and which takes no other request until `release`. */
  admit(asked: ClientRequest, hold: Hold): WatchedRun {
    let run =
      this.#mainAgentOf(asked) ?? findConversation(asked.marks, this.#searcher()) ?? this.#open(asked);
    // A run that a fault leaves half changed is then read again from the journal.
    this.#idle.delete(run.log.id);
    if (!run.hear(asked)) (run = this.#open(asked, run)).hear(asked);
    this.#busy.set(run.log.id, { run, hold });
    return run;
  }

  release(run: WatchedRun, { isSound = true } = {}): void {
    this.#busy.delete(run.log.id);
    run.abandon();
    if (!isSound) return;
    run.save();
    this.#idle.set(run.log.id, { run, sinceMs: Date.now() });
    this.evict();
  }

  /** Stops a run with all its lanes. */
  stop(id: string): boolean {
    const main = this.#inMemory().find(({ log }) => log.id === id) ?? this.#wake(id);
    for (const { run, hold } of this.#busy.values()) {
      if (run.log.run.id !== id) continue;
      run.stopByHand();
      hold.upstream.abort("The run was stopped by hand.");
    }
    main?.stopByHand();
    return main !== undefined;
  }

  evict(): void {
    for (const [id, { sinceMs }] of this.#idle) {
      if (this.#idle.size <= this.#limits.idleRuns && Date.now() - sinceMs < this.#limits.idleMs) return;
      this.#idle.delete(id);
    }
  }

  /**
   * A session has one main agent, even once a summary has replaced its history or the person has gone back in it. A
   * request with another prompt that comes while a tool runs is that tool's own.
   */
  #mainAgentOf(asked: ClientRequest): WatchedRun | undefined {
    const { session, follows, agent, hasSummary } = asked.marks;
    const id = session && mayBeMain(asked) ? this.#memos.runOfSession(session) : undefined;
    if (id === undefined || this.#busy.has(id)) return undefined;
    const main = this.#idle.get(id)?.run ?? this.#wake(id);
    const { open, awaits = [] } = main?.memo ?? {};
    const goesOn =
      !open?.length ||
      hasSummary ||
      agent === main?.memo.agent ||
      follows.some((mark) => awaits.includes(mark));
    return goesOn ? main : undefined;
  }

  /** Looks among the idle runs, the latest and the unended first, and then in the journal. */
  #searcher(): Search<WatchedRun> {
    const recent = [...this.#idle.values()].map(({ run }) => run).reverse();
    const [going, ended] = [
      recent.filter(({ log }) => !log.hasEnded),
      recent.filter(({ log }) => log.hasEnded),
    ];
    return (fits, mark) => {
      const among = (runs: WatchedRun[]) => runs.find(({ memo }) => fits(memo));
      return (
        among(going) ?? (mark === undefined ? undefined : (among(ended) ?? this.#findStored(mark, fits)))
      );
    };
  }

  #findStored(mark: string, test: (memo: Memo) => boolean): WatchedRun | undefined {
    for (const id of this.#memos.runsWith(mark).slice(0, MOST_CANDIDATES)) {
      const memo = this.#idle.has(id) || this.#busy.has(id) ? undefined : this.#memos.memoOf(id);
      if (memo && test(memo)) return this.#wake(id);
    }
    return undefined;
  }

  #inMemory(): WatchedRun[] {
    return [...this.#busy.values(), ...this.#idle.values()].map(({ run }) => run);
  }

  #wake(id: string): WatchedRun | undefined {
    const { runId, lane } = placeOf(id);
    const memo = this.#memos.memoOf(id);
    const stored = memo && this.#setup.journal.read(runId);
    const shared = stored && this.#sharedRun(runId, stored);
    if (!shared) return undefined;
    return new WatchedRun(
      this.#setup,
      new RunLog(this.#setup, shared, lane, stored.events),
      memo,
      this.#memos.editsOf(id),
    );
  }

  /** Its lanes must all write through one object. */
  #sharedRun(id: string, known?: Run): SharedRun | undefined {
    const held = this.#inMemory().find(({ log }) => log.run.id === id)?.log.run;
    const stored = held ? undefined : (known ?? this.#setup.journal.read(id));
    return held ?? (stored && new SharedRun(this.#setup.journal, stored, this.#memos.memoOf(id)?.originMs));
  }

  /** A conversation in a coding agent's session joins the session's run, unless that has ended. */
  #logFor(asked: ClientRequest): RunLog {
    const { session, hints } = asked.marks;
    const { journal } = this.#setup;
    if (!session || !hints.session || hints.name) {
      const alone = SharedRun.open(journal, hints.name);
      return new RunLog(this.#setup, alone, alone.addLane({ mayBeMain: true }));
    }
    const latestId = this.#memos.runOfSession(session);
    let shared = latestId === undefined ? undefined : this.#sharedRun(latestId);
    if (!shared || shared.ending)
      this.#memos.keepRunOfSession((shared = SharedRun.open(journal, undefined)).id, session);
    return new RunLog(this.#setup, shared, shared.addLane({ mayBeMain: mayBeMain(asked) }));
  }

  /** `lifted` is the run whose stop the request lifts. The new run takes over its budget. */
  #open(asked: ClientRequest, lifted?: WatchedRun): WatchedRun {
    const [{ marks }, log] = [asked, this.#logFor(asked)];
    const run = new WatchedRun(this.#setup, log, {
      awaits: [],
      request: null,
      follows: [],
      names: [],
      agent: marks.agent,
      session: lifted?.memo.session ?? marks.session ?? log.id,
      originMs: log.run.originMs,
      open: null,
      firstCall: 1,
      owesReply: false,
    });
    // A conversation that branches from another has its notes in its history.
    const [parent] = marks.follows.flatMap((mark) => this.#memos.runsWith(mark).slice(0, 1));
    if (lifted || parent) run.edits = lifted?.edits ?? this.#memos.editsOf(parent ?? "");
    return run;
  }
}

/** A request for a title or a summary offers no tools, and may come before the main agent's first. */
function mayBeMain({ marks: { hints }, demands }: ClientRequest): boolean {
  return hints.session !== undefined && !hints.name && isMainAgent(hints) && demands.tools.length > 0;
}
