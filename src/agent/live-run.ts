import { keptBackMs } from "../engine/budgets/deadline.ts";
import type { OwnGuard } from "../engine/checks/own.ts";
import type { Policy } from "../engine/policy.ts";
import { memoryLedger, type Ledger } from "../engine/supervisor/ledger.ts";
import { Supervisor } from "../engine/supervisor/supervisor.ts";
import type { RunEvent } from "../run/events.ts";
import { plainEvidence, type PromptSwitches } from "../run/run.ts";
import { Transcript } from "../run/transcript.ts";
import { NO_ANSWER, type Answer, type Continuation, type Evidence, type StopReason } from "../run/values.ts";
import type { Agent, CallContext, Model, Parentage, Task } from "./ports.ts";
import { systemPrompt } from "./prompt.ts";

export interface LoopSetup extends CallContext {
  task: Task;
  model: Model;
  policy: Policy;
  ownGuard?: OwnGuard;
  switches: PromptSwitches;
  parentage?: Parentage;
  /** Where billed calls are counted. By default, a ledger of this run alone. */
  ledger?: Ledger;
  /** The daily budget as it is now. By default, the policy's. */
  dailyUsd?: () => number;
  /**
   * Awaited before each step, with the run's clock stopped. The caller can save, pause, or return another model to
   * use.
   */
  beforeStep?: () => Promise<Model | undefined>;
  onEvent?: (event: RunEvent) => void;
  /** The reply that is streaming in. */
  onText?: (textSoFar: string) => void;
}

export interface Ending {
  reason: StopReason;
  guard: string | null;
  evidence: Evidence;
  answer: Answer;
}

export function ending(reason: StopReason, sentence: string, answer = NO_ANSWER): Ending {
  return { reason, guard: null, evidence: plainEvidence(sentence), answer };
}

const CANCELLED = ending("cancelled", "You stopped the run.");

/** No model or tool may be silent for longer, even where there is no deadline. */
export const LONGEST_SILENCE_MS = 300_000;

/** A run of Loopscope's own loop: its supervisor, its transcript, and the agent and model now at work. */
export class LiveRun {
  readonly setup: LoopSetup;
  readonly supervisor: Supervisor;
  readonly transcript = new Transcript();
  /** The user's messages that are still to come. */
  readonly followUps: string[];
  leg: { agent: Agent; model: Model };
  /** The provider asked for no request before this time. */
  quietUntilMs = 0;
  #model: Model;

  constructor(setup: LoopSetup) {
    const { task, policy, clock, dailyUsd, ownGuard, ledger = memoryLedger() } = setup;
    const { events: from = [], continues } = setup.parentage ?? {};
    this.setup = setup;
    this.#model = setup.model;
    this.followUps = [...(task.followUps ?? [])];

    const onEvent = (event: RunEvent) => {
      this.transcript.add(event);
      setup.onEvent?.(event);
    };
    for (const event of from) {
      onEvent(event);
      if (event.type === "user-said" && event.text === this.followUps[0]) this.followUps.shift();
    }
    this.supervisor = new Supervisor({
      policy,
      clock,
      ledger,
      dailyUsd,
      ownGuard,
      from,
      onEvent,
      ownsPrompt: true,
    });
    const agent = task.agents.find(({ name }) => name === this.supervisor.state.leg?.agent) ?? task.agents[0];
    this.leg = this.#startLeg(agent, agent.model ?? setup.model, continues);
  }

  handOver(agent: Agent): void {
    this.leg = this.#startLeg(agent, agent.model ?? this.#model);
  }

  changeModel(model: Model): void {
    this.#model = model;
    this.leg = this.#startLeg(this.leg.agent, model);
  }

  /** How the run ends, once a guard or the user has stopped it. */
  get stopped(): Ending | undefined {
    const { stop } = this.supervisor;
    if (stop?.reason)
      return { reason: stop.reason, guard: stop.guard, evidence: stop.evidence, answer: NO_ANSWER };
    return this.setup.signal.aborted ? CANCELLED : undefined;
  }

  /** The time left for work. Until a guard stops the run, that leaves out the time kept for a forced answer. */
  get workMs(): number {
    const { left, stop, policy } = this.supervisor;
    return (left.ms ?? Infinity) - (stop ? 0 : keptBackMs(policy));
  }

  get callLimitMs(): number {
    return Math.max(0, Math.min(this.workMs, LONGEST_SILENCE_MS));
  }

  #startLeg(agent: Agent, model: Model, continues?: Continuation) {
    const { task, switches, policy } = this.setup;
    this.supervisor.price = model.price;
    this.supervisor.startLeg(agent.name, {
      system: systemPrompt(agent.instructions, switches, task.done, policy),
      tools: agent.tools.map(({ spec }) => spec),
      model: { ...model.info, priceBasis: model.price.basis },
      ...(continues && { continues }),
    });
    return { agent, model };
  }
}
