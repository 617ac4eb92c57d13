import type { Gain } from "../observation.ts";
import type { Call } from "./call.ts";

/** What an agent and its sub-agents share. */
export class Effects {
  /** The last call that did change something. */
  changedAt = 0;
  /** The last call that may have changed something: any action, or any wait. */
  actedAt = 0;
  /** The call that sent each accepted signature. */
  readonly sent = new Map<number, number>();
}

/** A message that says again what an earlier one said. */
export interface Repeated {
  /** Whoever asks a question again is waiting for its answer to change. */
  isQuestion: boolean;
  /** The agent had finished, so it may be meant to do the same once more, even a send. */
  followsAnswer: boolean;
}

/** How many recent lists are remembered. An item in one of them is a reason to read something again. */
const MOST_LISTS = 20;
/** An agent is at work if this many of its last calls made progress. */
const WORK = { useful: 8, among: 20 };

/**
 * The numbers of the last calls at which something changed for one agent. They decide whether repeating a call is
 * reasonable.
 */
export class Milestones {
  readonly effects: Effects;
  /** The last new write. */
  wroteAt = 0;
  /** The last call before the latest compaction of the history. */
  compactedAt = 0;
  /** Calls up to this one may be repeated once, because a compaction dropped their results. */
  mayRereadUpTo = 0;
  /** The last call that tried a new action of unknown effect, such as a reboot or a click. */
  #triedAt = 0;
  /** The last message that only said again what an earlier one said, and the first call after it. */
  heardAgain: Repeated & { at: number } = { at: 0, isQuestion: false, followsAnswer: false };
  /** The latest calls that made progress. */
  #useful: number[] = [];
  /**
   * Calls whose results served as a list: the agent later looked into an item that they name. Going back to one is
   * reasonable.
   */
  #lists: number[] = [];

  constructor(effects: Effects) {
    this.effects = effects;
  }

  /**
   * After a compaction the model may read each result again, unless it has made no progress since the previous
   * compaction.
   */
  compact(lastCall: number): void {
    if ((this.#useful.at(-1) ?? 0) > this.compactedAt) this.mayRereadUpTo = lastCall;
    this.compactedAt = lastCall;
  }

  /** A message that is said again starts nothing afresh. It is a reason to make a call again, so none is refused. */
  hearAgain(lastCall: number, message: Repeated): void {
    this.effects.actedAt = this.#triedAt = lastCall + 1;
    this.heardAgain = { at: lastCall + 1, ...message };
    if (message.followsAnswer) this.effects.sent.clear();
  }

  /** Whether the agent has been doing useful work shortly before this call. */
  hasWorked(call: number): boolean {
    return call - (this.#useful.at(-WORK.useful) ?? -Infinity) <= WORK.among;
  }

  /** Takes in a finished call. `repeats` is the number of the last call with the same signature, if there was one. */
  record(
    { call, kind, effect, facts }: Call,
    failed: boolean,
    gain: Gain,
    repeats: number | undefined,
  ): void {
    const { effects } = this;
    const isHarmless = kind === "read" || effect === "note" || (kind === "write" && failed);
    const isAction = effect === "unknown" || effect === "press" || (effect === "write" && kind === "auto");
    if (gain === "change" || (gain === "unknown" && !isHarmless)) effects.changedAt = call;
    if (gain === "change" || !isHarmless) effects.actedAt = call;
    if (gain === "change" || gain === "evidence" || gain === "unknown")
      this.#useful = [...this.#useful.slice(1 - WORK.useful), call];
    if (gain === "change" && !repeats) this.wroteAt = call;
    if (gain === "evidence" && isAction) this.#triedAt = call;
    if (kind === "send" && !failed && gain !== "unknown" && !effects.sent.has(facts.signature))
      effects.sent.set(facts.signature, call);

    if (!repeats && gain !== "nothing")
      this.#lists = [...new Set([...this.#lists, ...facts.namedBy])].slice(-MOST_LISTS);
    // Returning to a list uses up that list and all later ones. Otherwise pages that link A → B → C → A would excuse
    // each other for ever.
    if (repeats && this.#lists.includes(repeats)) this.#lists = this.#lists.filter((list) => list < repeats);
  }

  /** Whether there is a reason to make this call again. */
  hasReasonToRepeat(call: number): boolean {
    return (
      Math.max(this.effects.changedAt, this.#triedAt) > call ||
      this.mayRereadUpTo >= call ||
      this.#lists.includes(call)
    );
  }

  /** Whether the model still has this call's result, and nothing at all can have happened since. */
  isCurrent(call: number): boolean {
    return this.effects.actedAt <= call && call > this.compactedAt;
  }
}
