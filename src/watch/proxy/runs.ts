/** Holds the runs that requests may continue. Only the recent ones stay in memory. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Marks } from "../../formats/conversations/marks.ts";
import { findConversation, type Search } from "../../formats/conversations/match.ts";
import type { ProxySetup } from "../ports.ts";
import type { ClientRequest } from "./client-request.ts";
import type { Limits } from "./limits.ts";
import { Memos, type Memo } from "./memo.ts";
import { RunLog } from "./run-log.ts";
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
    let run = findConversation(asked.marks, this.#searcher()) ?? this.#open(asked);
    // A run that a fault leaves half changed is then read again from the journal.
    this.#idle.delete(run.log.id);
    if (!run.hear(asked)) (run = this.#open(asked, run)).hear(asked);
    this.#busy.set(run.log.id, { run, hold });
    return run;
  }

  release(run: WatchedRun, { isSound = true } = {}): void {
    this.#busy.delete(run.log.id);
    if (!isSound) return;
    run.save();
    this.#idle.set(run.log.id, { run, sinceMs: Date.now() });
    this.evict();
  }

  stop(id: string): boolean {
    const busy = this.#busy.get(id);
    const run = busy?.run ?? this.#idle.get(id)?.run ?? this.#wake(id);
    run?.stopByHand();
    busy?.hold.upstream.abort("The run was stopped by hand.");
    return run !== undefined;
  }

  evict(): void {
    for (const [id, { sinceMs }] of this.#idle) {
      if (this.#idle.size <= this.#limits.idleRuns && Date.now() - sinceMs < this.#limits.idleMs) return;
      this.#idle.delete(id);
    }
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

  #wake(id: string): WatchedRun | undefined {
    const memo = this.#memos.memoOf(id);
    const stored = memo && this.#setup.journal.read(id);
    return (
      stored &&
      new WatchedRun(
        this.#setup,
        new RunLog(this.#setup, stored, memo.originMs),
        memo,
        this.#memos.editsOf(id),
      )
    );
  }

  /** `lifted` is the run whose stop the request lifts. The new run takes over its budget. */
  #open({ marks }: ClientRequest, lifted?: WatchedRun): WatchedRun {
    const log = RunLog.open(this.#setup, marks.hints.name);
    const run = new WatchedRun(this.#setup, log, {
      awaits: [],
      request: null,
      follows: [],
      names: [],
      agent: marks.agent,
      session: lifted?.memo.session ?? marks.session ?? log.id,
      originMs: log.originMs,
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
