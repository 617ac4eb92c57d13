import type { ResultFacts, Sign } from "../../run/facts.ts";
import type { CallSeen, Gain, Repeat, ResultSeen } from "../observation.ts";
import { effectOf, isSameResult, type Call, type NewCall } from "./call.ts";
import { gainOfFirst, gainOfRepeat } from "./gain.ts";
import { Milestones, type Effects, type Repeated } from "./milestones.ts";
import { RunningCalls } from "./running-calls.ts";

/** Signs that the same call may return something else next time. A web page, for one, may still be loading. */
const MAY_MOVE = new Set<Sign>(["pending", "more", "page"]);

/** What is remembered of one signature. */
interface Past {
  first: number;
  last: Call;
  result: ResultFacts;
  /** Its last result was the same as the one before, with no reason to ask again. */
  isStuck: boolean;
  /** Every result that it has had, with the last call that got it. */
  contents: Map<number, number>;
}

/** One agent's tool calls in one turn, and what they returned. A call that never ran leaves no trace here. */
export class CallHistory {
  readonly #milestones: Milestones;
  readonly #running = new RunningCalls();
  readonly #past = new Map<number, Past>();
  readonly #succeeded = new Set<number>();
  /** The last call that got each answer from each tool. */
  readonly #answers = new Map<string, number>();
  readonly #causes = new Set<number | null>();
  readonly #contents = new Set<number>();
  #lastAsked: Call | undefined;
  #lastAnswered: Past | undefined;

  constructor(effects: Effects) {
    this.#milestones = new Milestones(effects);
  }

  compact(): void {
    this.#milestones.compact(this.#lastAsked?.call ?? 0);
  }

  hearAgain(lastCall: number, message: Repeated): void {
    this.#milestones.hearAgain(lastCall, message);
  }

  /** The last calls were lost on their way, so the next does not follow them. */
  forgetUnanswered(): void {
    this.#lastAsked = this.#lastAnswered?.last;
  }

  seeCall(asked: NewCall): Omit<CallSeen, "denial" | "isApproved"> {
    const { call, reply, tool, kind, trust, facts } = asked;
    const { signature, hasArguments, literal } = facts;
    const twin = this.#running.firstWith(signature);
    const made: Call = {
      effect: effectOf(asked),
      followsItself: this.#lastAsked?.facts.signature === signature,
      raced: this.#running.hasAction,
      ...asked,
    };
    this.#lastAsked = made;
    this.#running.add(made);

    const past = this.#past.get(signature);
    const searches = past || made.raced || kind !== "read" ? [] : facts.resembles;
    return {
      type: "call",
      call,
      reply,
      tool,
      kind,
      trust,
      hasArguments,
      literal,
      repeat: past ? this.#repeatOf(made, past) : null,
      resembles: searches.filter(
        (one) => this.#succeeded.has(one.call) && this.#milestones.isCurrent(one.call),
      ),
      alreadySent: (kind === "send" && this.#milestones.effects.sent.get(signature)) || null,
      beingSent: (kind === "send" && twin) || null,
    };
  }

  /** Results must come in the order of their calls. `result` is missing where its content was not recorded. */
  seeResult(call: number, status: string, result: ResultFacts | undefined): ResultSeen | undefined {
    const made = this.#running.take(call);
    if (!made || status === "refused") return undefined;
    const { signature } = made.facts;
    const past = this.#past.get(signature);
    const seen = this.#compare(
      made,
      result ?? unrecorded(call),
      past,
      result ? this.#gainOf(made, result, past) : "unknown",
    );

    this.#milestones.record(
      made,
      result ? result.failure !== null || result.signs.includes("skipped") : status !== "ok",
      seen.gain,
      past?.last.call,
    );
    if (result) this.#remember(made, result, seen.isStuck);
    else this.#past.delete(signature);
    return seen;
  }

  /** A wrong refusal withholds something that the agent needs, so `resultKnown` is true only when there is no doubt. */
  #repeatOf({ kind, trust, effect, facts, raced, followsItself }: Call, past: Past): Repeat {
    const { first, last, result } = past;
    const mayMove = result.failure || result.signs.some((sign) => MAY_MOVE.has(sign));
    const isUntouched =
      this.#milestones.isCurrent(last.call) && !this.#milestones.hasReasonToRepeat(last.call);
    // If the tool's kind is uncertain, or the arguments differ in noise, the call must first return the same result
    // twice.
    const isTrusted =
      kind === "read" && effect !== "follow" && trust !== "doubtful" && facts.exact === last.facts.exact;
    const isProved = effect === "read" && kind !== "poll" && past.isStuck;
    const resultKnown = isUntouched && !mayMove && !raced && !last.raced && (isTrusted || isProved);
    const followsCompaction = last.call <= this.#milestones.compactedAt;
    return { first, last: last.call, followsItself, followsCompaction, resultKnown };
  }

  #gainOf(made: Call, result: ResultFacts, past: Past | undefined): Gain {
    const { kind, effect, facts, followsItself } = made;
    const { effects, mayRereadUpTo, heardAgain } = this.#milestones;
    if (!past) {
      return gainOfFirst(result, {
        effect,
        asksAnew: facts.asksAnew,
        isCommand: kind === "auto",
        refreshesMemory: result.seenSince < effects.changedAt || result.seenSince <= mayRereadUpTo,
        isUnique: !this.#contents.has(result.content),
        isKnownError: result.failure !== null && this.#causes.has(result.cause),
        followsEcho: this.#lastAnswered?.result.signs.includes("echo") ?? false,
      });
    }
    const heard = past.last.call < heardAgain.at ? heardAgain : undefined;
    const hasReasonToRepeat = this.#milestones.hasReasonToRepeat(past.last.call);
    // After a change, an error that differs in one name may well be another error.
    const isSame = isSameResult(made, result, past.result) && !(result.failure && hasReasonToRepeat);
    return gainOfRepeat(result, {
      effect,
      followsItself,
      hasReasonToRepeat,
      isPoll: kind === "poll" || effect === "follow",
      isDraw: isDraw(made, result, past),
      hasMoved: !isSame && !past.contents.has(result.content),
      isAskedFor: heard?.followsAnswer ?? false,
      followsPause: this.#lastAnswered?.last.effect === "pause" || (heard?.isQuestion ?? false),
    });
  }

  #compare(made: Call, result: ResultFacts, past: Past | undefined, gain: Gain): ResultSeen {
    const { call, reply, tool, kind, effect, facts } = made;
    const { content, cause, failure, novelty, signs } = result;
    const { effects, wroteAt, mayRereadUpTo } = this.#milestones;
    const isStuck =
      !!past &&
      isSameResult(made, result, past.result) &&
      !this.#milestones.hasReasonToRepeat(past.last.call);
    const answeredAt = this.#answers.get(`${tool} ${content}`) ?? 0;
    // Where a search finds nothing, trying other words or another pattern is the right thing to do.
    const isAnswered =
      answeredAt > Math.max(effects.changedAt, mayRereadUpTo) &&
      !(signs.includes("miss") && (facts.hasFreeText || (!past && kind === "read")));
    // A failure with no output, or a "not found" for a newly asked item, does not mean that anything is broken.
    const isNoSymptom = signs.includes("silent") || (signs.includes("miss") && gain === "familiar" && !past);
    return {
      type: "result",
      call,
      reply,
      tool,
      kind,
      effect,
      gain,
      novelty,
      failure,
      cause,
      signs,
      isStuck,
      signature: facts.signature,
      fingerprint: `${mayRereadUpTo} ${facts.signature} ${content}`,
      symptom: (failure ? !isNoSymptom : signs.includes("trouble")) ? content : null,
      isExact: isStuck && effect === "read" && effects.actedAt <= past.last.call,
      isRevisit:
        (past?.contents.get(content) ?? 0) > Math.max(wroteAt, mayRereadUpTo) && !isDraw(made, result, past),
      followsWork: this.#milestones.hasWorked(call),
      answeredAt: isAnswered ? answeredAt : isStuck && !signs.includes("miss") ? past.last.call : null,
    };
  }

  #remember(made: Call, result: ResultFacts, isStuck: boolean): void {
    const { call, tool, facts } = made;
    const { first = call, contents = new Map<number, number>() } = this.#past.get(facts.signature) ?? {};
    this.#lastAnswered = { first, last: made, result, isStuck, contents: contents.set(result.content, call) };
    this.#past.set(facts.signature, this.#lastAnswered);
    this.#answers.set(`${tool} ${result.content}`, call);
    this.#contents.add(result.content);
    this.#causes.add(result.cause);
    if (!result.failure) this.#succeeded.add(call);
  }
}

/** An action that is made again and again, and gives one of a few short results each time, as a die does. */
function isDraw({ effect, followsItself }: Call, result: ResultFacts, past: Past | undefined): boolean {
  const isOneOfSeveral = past !== undefined && past.contents.size > 1 && past.contents.has(result.content);
  return (
    isOneOfSeveral &&
    effect === "unknown" &&
    followsItself &&
    !result.failure &&
    result.signs.includes("terse")
  );
}

/** Missing content never equals anything. */
function unrecorded(call: number): ResultFacts {
  return { content: -call, wording: -call, failure: null, cause: null, novelty: 0, seenSince: 0, signs: [] };
}
