import { stringify } from "safe-stable-stringify";
import { wasGuarded, type EventOf, type RunEvent } from "../../run/events.ts";
import { tokensOf } from "../../run/totals.ts";
import type { Charge, Measure, ToolCall } from "../../run/values.ts";
import type { Amount, Observation, Seen } from "../observation.ts";
import { Reader } from "../read/reader.ts";
import type { ToolRules } from "../tool-rules.ts";
import { denialOf } from "./access.ts";
import { CallHistory } from "./call-history.ts";
import { Effects } from "./milestones.ts";

/** What is forgotten when a person says something new. */
interface Turn {
  effects: Effects;
  /** By lane: each sub-agent is judged on its own calls. */
  calls: Map<string | undefined, CallHistory>;
  steps: number;
  bestMeasure?: number;
}

/**
 * Turns events into observations. This is the costly half of the engine, done once for each event. Of a policy
 * it knows only the tools' kinds.
 */
export class Observer {
  readonly #reader: Reader;
  /** By lane: the last reply's number, and how many of the calls that it lists are still to come. */
  readonly #replies = new Map<string | undefined, { reply: number; listed: number }>();
  #replyCount = 0;
  #leg: EventOf<"leg-started"> | undefined;
  #isRelayed = false;
  /** No tool has been called since the last reply. */
  #hasAnswered = false;
  #turn = newTurn();
  #lastCall: EventOf<"tool-requested"> | undefined;
  /** The blocked call that a person has let be made once. */
  #approved: ToolCall | undefined;

  constructor(kinds: ToolRules) {
    this.#reader = new Reader(kinds);
  }

  observe(event: RunEvent): Observation | undefined {
    const seen = this.#see(event);
    return seen && Object.assign(seen, { atMs: event.atMs, lane: event.lane, depth: event.depth });
  }

  #see(event: RunEvent): Seen | undefined {
    switch (event.type) {
      case "leg-started":
        this.#seeLeg(event);
        return undefined;
      case "user-said":
        return this.#seeMessage(event);
      case "compacted":
        this.#callsOf(event).compact();
        return undefined;
      case "model-requested":
        this.#isRelayed = event.isRelayed ?? false;
        if (event.lostCalls) this.#callsOf(event).forgetUnanswered();
        return {
          type: "request",
          purpose: event.purpose,
          waitMs: event.waitMs,
          wasGuarded: wasGuarded(event) && !event.isRelayed,
          reserved: amountOf(event.reserved),
          keptBack: amountOf(event.keptBack),
          todayUsd: event.todayUsd ?? null,
          dailyUsd: event.dailyUsd,
          spentElsewhere: event.spentElsewhere,
          lostCalls: event.lostCalls,
          contextWindowTokens: this.#leg?.model.contextWindowTokens ?? null,
        };
      case "model-replied":
        return this.#seeReply(event);
      case "model-failed":
        return event.charge
          ? {
              type: "charge",
              amount: amountOf(event.charge),
              outputTokens: null,
              isStep: false,
              reply: null,
              reflection: null,
            }
          : undefined;
      case "tool-requested":
        return this.#seeCall(event);
      case "tool-returned":
        return this.#seeResult(event);
      case "answer-checked":
        return { type: "answer", check: event.check };
      case "measured":
        return this.#seeMeasure(event.measure);
      case "tool-retried":
      case "tool-reconciled":
      case "tools-skipped":
      case "guard-fired":
      case "run-ended":
        return undefined;
    }
  }

  #seeLeg(leg: EventOf<"leg-started">): void {
    this.#leg = leg;
    this.#reader.leg(leg);
    if (leg.continues?.how !== "resume") return;
    this.#approved = leg.continues.isApproved ? this.#lastCall : undefined;
  }

  #seeMessage(event: EventOf<"user-said">): Seen | undefined {
    const { speaker } = this.#reader.message(event);
    if (speaker === "summary") this.#callsOf(event).compact();
    if (speaker === "repeat" || speaker === "question")
      this.#callsOf(event).hearAgain(this.#lastCall?.call ?? 0, {
        isQuestion: speaker === "question",
        followsAnswer: this.#hasAnswered,
      });
    if (speaker !== "person") return undefined;
    // A new message may ask for a second send. One that resumes a run asks only for the rest of the same work.
    if (!this.#reader.isResuming) {
      this.#turn = newTurn();
      return { type: "turn" };
    }
    const { effects, calls } = this.#turn;
    this.#turn = { effects, calls, steps: 0 };
    // The person may have changed something meanwhile, so no earlier result is known until it is fetched again.
    effects.actedAt = (this.#lastCall?.call ?? 0) + 1;
    if (event.replacesHistory) this.#callsOf(event).compact();
    return { type: "turn" };
  }

  #seeReply(event: EventOf<"model-replied">): Seen {
    const { purpose, charge, estimated, calls, lane } = event;
    const turn = this.#turn;
    const facts = this.#reader.reply(event);
    const reflection = facts.reflection && { afterStep: turn.steps, ...facts.reflection };
    this.#replies.set(lane, { reply: (this.#replyCount += 1), listed: calls.length });
    if (purpose === "step") turn.steps += 1;
    this.#hasAnswered = true;
    const outputTokens = estimated ? null : (charge.usage?.outputTokens ?? null);
    return {
      type: "charge",
      amount: amountOf(charge),
      outputTokens,
      isStep: purpose === "step",
      reply: { number: this.#replyCount, repeats: facts.repeats, isStale: facts.isStale },
      reflection,
    };
  }

  #seeCall(event: EventOf<"tool-requested">): Seen {
    const { call, tool } = event;
    const spec = this.#leg?.tools.find(({ name }) => name === tool);
    const isApproved =
      this.#approved?.tool === event.tool && stringify(this.#approved.args) === stringify(event.args);
    if (isApproved) this.#approved = undefined;
    [this.#lastCall, this.#hasAnswered] = [event, false];
    const asked = {
      call,
      tool,
      reply: this.#replyOf(event),
      facts: this.#reader.call(event),
      ...this.#reader.kindOf(tool),
    };
    return { denial: denialOf(spec, event), isApproved, ...this.#callsOf(event).seeCall(asked) };
  }

  #replyOf({ lane, joinsReply }: EventOf<"tool-requested">): number {
    const last = this.#replies.get(lane);
    return last && (joinsReply || (last.listed -= 1) >= 0) ? last.reply : (this.#replyCount += 1);
  }

  #seeResult(event: EventOf<"tool-returned">): Seen | undefined {
    const result = this.#callsOf(event).seeResult(event.call, event.status, this.#reader.result(event));
    if (result && this.#isRelayed && result.kind !== "send") result.runsIfRefused = true;
    return result && event.status === "in-doubt"
      ? { type: "doubt", call: result.call, tool: result.tool }
      : result;
  }

  #callsOf({ lane }: RunEvent): CallHistory {
    const { calls, effects } = this.#turn;
    const history = calls.get(lane) ?? new CallHistory(effects);
    calls.set(lane, history);
    return history;
  }

  #seeMeasure(measure: Measure): Seen {
    const score = measure.better === "higher" ? measure.value : -measure.value;
    const improved = score > (this.#turn.bestMeasure ?? -Infinity);
    if (improved) this.#turn.bestMeasure = score;
    return { type: "measure", measure, improved };
  }
}

function newTurn(): Turn {
  return { effects: new Effects(), calls: new Map(), steps: 0 };
}

export function amountOf({ usage, costUsd }: Charge): Amount {
  return { tokens: usage && tokensOf(usage), costUsd };
}
