import { nanoid } from "nanoid";
import { textLoop } from "../engine/patterns/text-loop.ts";
import { NO_RESULT, type ToolResult } from "../engine/supervisor/open-calls.ts";
import { Supervisor, type ModelOutcome } from "../engine/supervisor/supervisor.ts";
import { ruledToolsOf } from "../engine/tool-rules.ts";
import type { RunEvent } from "../run/events.ts";
import { InputError } from "../run/input-error.ts";
import { UNKNOWN_PRICE } from "../run/prices/price.ts";
import type { Charge, GuardVerdict } from "../run/values.ts";
import { messageOf, nameCalls } from "../run/words.ts";
import { gapsOf, warnOfUnknownCost, type Reasons } from "./gaps.ts";
import type { LibrarySettings } from "./options.ts";
import { fileOf } from "./run-file.ts";
import type { GuardedRun, Stop } from "./types.ts";

/** A run in someone else's loop. It checks that the loop reports in order, and asks the user's own functions. */
export class LibraryRun {
  readonly supervisor: Supervisor;
  readonly settings: LibrarySettings;
  readonly #identity: { id: string; startedAt: string | null };
  readonly #inherited: number;
  readonly #firstOwnCall: number;
  #originMs = 0;

  constructor(settings: LibrarySettings) {
    const { policy, mode, ledger, from, onEvent } = settings;
    this.settings = settings;
    this.#identity = {
      id: from?.id ?? nanoid(12),
      startedAt: from ? from.startedAt : new Date().toISOString(),
    };
    this.supervisor = new Supervisor({
      policy,
      mode,
      ledger,
      from: from?.events.filter(({ type }) => type !== "run-ended"),
      clock: { nowMs: () => Math.round(performance.now() - this.#originMs) },
      onEvent: onEvent && ((event) => void inTheBackground("onEvent", () => onEvent(structuredClone(event)))),
    });
    this.supervisor.price = settings.price;
    this.#inherited = this.supervisor.events.length;
    this.#firstOwnCall = this.supervisor.calls.next;
    this.skipWait();
  }

  /** All that a user may read of the run. */
  view(gapsOfLoop: () => Reasons): GuardedRun {
    const { supervisor } = this;
    const gaps = () => gapsOf(supervisor, this.settings, gapsOfLoop());
    return {
      get stop() {
        return stopOf(supervisor.stop);
      },
      get wouldStop() {
        return stopOf(supervisor.wouldStop);
      },
      get gaps() {
        return gaps();
      },
      toFile: () => fileOf(supervisor, this.#identity),
    };
  }

  /** The stop, where it was for repeated text. The last reply is then no answer. */
  get textLoop(): GuardVerdict | undefined {
    const { stop } = this.supervisor;
    return stop?.guard === textLoop.key ? stop : undefined;
  }

  /** Names the model, and the tools whose kinds the policy sets, so that a replay judges them alike. */
  start(name = "unknown", system = ""): void {
    const { supervisor } = this;
    const billed = this.settings.ledger !== undefined;
    const { leg } = supervisor.state;
    if (leg?.model.name === name && leg.model.billed === billed && !supervisor.hasNewPolicy) return;
    const tools = ruledToolsOf(supervisor.policy);
    const priceBasis = (supervisor.price ?? UNKNOWN_PRICE).basis;
    this.skipWait();
    supervisor.startLeg("agent", {
      system,
      tools,
      model: { name, simulated: false, protocol: "native", contextWindowTokens: null, billed, priceBasis },
    });
  }

  /**
   * Excludes the time since the last event from the run's clock. It was spent waiting for a person or another
   * process.
   */
  skipWait(): void {
    this.#originMs = performance.now() - (this.supervisor.events.at(-1)?.atMs ?? 0);
  }

  userSaid(text: string): void {
    this.#requireReports();
    this.skipWait();
    this.supervisor.recordSkipped();
    this.supervisor.record({ type: "user-said", text, injected: false });
  }

  compacted(): void {
    this.#requireReports();
    this.supervisor.recordSkipped();
    this.supervisor.record({ type: "compacted" });
  }

  /** Call before each step. Returns the warning from the previous step, if there was one. */
  endStep(): string | undefined {
    const { supervisor } = this;
    const { measure } = this.settings;
    this.#requireReports();
    const warning = supervisor.endStep();
    if (measure && !supervisor.stop && !isMeasured(supervisor.events)) {
      try {
        supervisor.record({ type: "measured", measure: measure() });
      } catch (error) {
        this.#throwUnlessObserving("measure()", error);
      }
    }
    return warning;
  }

  /** Gives what the model is told where its answer is rejected and the run goes on. */
  checkAnswer(text: string): string | undefined {
    const { check } = this.settings;
    this.#requireReports();
    if (!check || this.supervisor.stop) return undefined;
    try {
      return this.supervisor.checkAnswer(check(text));
    } catch (error) {
      this.#throwUnlessObserving("check()", error);
      return undefined;
    }
  }

  /** Records the outcome at once. The promise is for the ledger, and never rejects. */
  report(outcome: ModelOutcome): Promise<void> {
    this.requireRequest();
    const charge = this.supervisor.report(outcome);
    if (charge?.costUsd === null) warnOfUnknownCost(this.supervisor);
    return this.settle(charge);
  }

  /** A claim that cannot be settled stays counted in full. */
  settle(charge: Charge | null): Promise<void> {
    return inTheBackground("The ledger", () => this.supervisor.settle(charge));
  }

  /** Claims a call's reservation from the ledger. */
  claim: Supervisor["claim"] = (planned) =>
    this.supervisor.claim(planned).catch((error: unknown) => {
      this.#throwUnlessObserving("The ledger", error);
      return planned;
    });

  reportTool(call: number, result: ToolResult): void {
    if (!this.supervisor.calls.isRunning(call)) {
      throw new InputError(
        `Call ${call} is not running. Report each call that beforeTool allowed once, by the number that it gave.`,
      );
    }
    this.supervisor.reportTool(call, result);
  }

  requireRequest(): void {
    if (!this.supervisor.state.request)
      throw new InputError("No model call is running. Ask beforeModel first, and report each call once.");
  }

  requireNoRequest(): void {
    const { request } = this.supervisor.state;
    if (!request) return;
    if (!this.#isInherited(request))
      throw new InputError("The model call must be reported with afterModel before the run goes on.");
    this.supervisor.report({
      type: "fault",
      message: "The run went on without its reply.",
      mayBeBilled: true,
    });
  }

  /**
   * Throws if a model or tool call was never reported, since the guards would miss it. A call that an earlier process
   * began is recorded as failed, because that process has died.
   */
  #requireReports(): void {
    const { supervisor } = this;
    this.requireNoRequest();
    for (const call of supervisor.calls.running)
      if (call < this.#firstOwnCall) supervisor.reportTool(call, NO_RESULT);
    const { running } = supervisor.calls;
    if (running.length > 0)
      throw new InputError(`${nameCalls(running)} must be reported with afterTool before the run goes on.`);
  }

  /** A guard that only observes must not break the agent, even where a function that it was given fails. */
  #throwUnlessObserving(what: string, error: unknown): void {
    if (!this.supervisor.isObserving) throw error;
    warnOf(what, error);
  }

  #isInherited(event: RunEvent): boolean {
    return this.supervisor.events.lastIndexOf(event) < this.#inherited;
  }
}

export function stopOf(verdict: GuardVerdict | undefined): Stop | null {
  if (!verdict) return null;
  const { reason, guard, evidence } = verdict;
  return { reason: reason as Stop["reason"], guard, evidence: structuredClone(evidence) };
}

/** The measure is taken when a person speaks, as a baseline, and after each step. */
function isMeasured(events: readonly RunEvent[]): boolean {
  const last = events.findLast(
    (event) =>
      event.type === "measured" ||
      (event.type === "user-said" && !event.injected) ||
      (event.type === "model-replied" && event.purpose === "step"),
  );
  return last?.type === "measured";
}

/** Runs code of the user's whose failure must not end the run. */
async function inTheBackground(what: string, work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    warnOf(what, error);
  }
}

function warnOf(what: string, error: unknown): void {
  console.warn(`Loopscope: ${what} failed, and the run goes on. ${messageOf(error)}`);
}
