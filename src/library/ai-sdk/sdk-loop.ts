import type { APICallError } from "ai";
import { promptTokens } from "../../engine/supervisor/forecast.ts";
import { NO_RESULT, type ToolResult } from "../../engine/supervisor/open-calls.ts";
import { eventsOf } from "../../run/events.ts";
import { InputError } from "../../run/input-error.ts";
import { billedCostIn, usageFrom } from "../../run/prices/reported-usage.ts";
import { estimateTextTokens } from "../../run/prices/tokens.ts";
import type { ToolCall, Usage } from "../../run/values.ts";
import { argumentsOf, errorText } from "../input.ts";
import type { LibraryRun } from "../library-run.ts";
import { Asides, hasLostMessages, resultsIn, textOf, wholeText } from "./prompt.ts";
import type { Finish, Params, SdkMessage } from "./sdk-types.ts";
import type { Listener } from "./transport.ts";

/** A model call or a tool call that has not ended. */
interface Work {
  signal: AbortSignal | undefined;
  abandon(): void;
}

/**
 * Follows the SDK's calls through one run. The SDK does not signal where a `generateText` begins, so that is inferred
 * from the prompts.
 */
export class SdkLoop {
  asides = new Asides();
  /** The text of the last reply, where it had no tool calls. */
  answer: string | undefined;
  /** An estimate for a prompt that holds history which the events lack. It is used until a reply reports real usage. */
  unreportedPromptTokens: number | undefined;
  /** The SDK has been given the last reply of a stopped run. */
  isOver = false;
  readonly #run: LibraryRun;
  readonly #work = new Set<Work>();
  #prompt: SdkMessage[] | undefined;
  /** The last request, and whether it met an error after which the SDK may send it again. */
  #request: { params: Params; mayBeRetried: boolean } | undefined;
  #lastCalls: ToolCall[];
  /** The last reply's tool calls that have not yet reached a guarded `execute`. */
  #unasked: ToolCall[];

  constructor(run: LibraryRun) {
    this.#run = run;
    // Another process may have got a reply whose results this one brings.
    const { events } = run.supervisor;
    const reply = eventsOf(events, "model-replied").at(-1);
    const asked = eventsOf(reply ? events.slice(events.indexOf(reply)) : [], "tool-requested");
    const askedIds = new Set(asked.map(({ id }) => id));
    this.#lastCalls = reply?.calls ?? [];
    this.#unasked = this.#lastCalls.filter(({ id }) => !askedIds.has(id));
  }

  /** Records what is new in the prompt, then runs `step`. Another model call in the meantime is an error. */
  async during<Reply>(params: Params, step: () => Promise<Reply>): Promise<Reply> {
    if (this.#isRetry(params)) for (const dropped of this.#work) dropped.abandon();
    else this.#follow(params);
    this.#request = { params, mayBeRetried: false };
    const work: Work = { signal: params.abortSignal, abandon: () => this.#work.delete(work) };
    this.#work.add(work);
    try {
      return await step();
    } catch (error) {
      if (isRetryable(error)) this.#request.mayBeRetried = true;
      throw error;
    } finally {
      this.#work.delete(work);
    }
  }

  /** AI SDK 6 retries with the very same prompt, and 7 may make it anew. */
  #isRetry(params: Params): boolean {
    const last = this.#request;
    if (params.prompt === last?.params.prompt) return true;
    return !this.isOver && last?.mayBeRetried === true && wholeText(last.params) === wholeText(params);
  }

  #follow(params: Params): void {
    const { prompt } = params;
    const hasResults = prompt.at(-1)?.role === "tool";
    const resultOf = resultsIn(prompt);
    const goesOn = hasResults && this.#lastCalls.some(({ id }) => resultOf(id));
    this.#requireSameRun(hasResults, goesOn);
    for (const work of this.#work) work.abandon();

    if (this.#unasked.length > 0) this.#run.skipWait();
    // Malformed calls, unknown tools and tools with no `execute` show only in the prompt.
    for (const call of this.#unasked.splice(0))
      this.#run.supervisor.requestTool(call, resultOf(call.id) ?? NO_RESULT);
    if (this.#prompt && hasLostMessages(this.#prompt, prompt)) this.#run.compacted();
    if (!goesOn) this.#startTurn(params);
    this.#prompt = prompt;
  }

  /** Records how the model call that is starting ends. */
  listen(signal: AbortSignal | undefined): Listener {
    const run = this.#run;
    const work = { signal, abandon: () => void listener.failed(new Error("The request was aborted.")) };
    const listener: Listener = {
      shouldCut: (text) => this.#work.has(work) && run.supervisor.shouldCut(text),
      replied: async (text, parts, { usage: counts, finishReason, providerMetadata }) => {
        if (!this.#work.delete(work)) return finishReason;
        const { isObserving, stop: earlierStop } = run.supervisor;
        const calls = parts.map(({ toolCallId, toolName, input }) => ({
          id: toolCallId,
          tool: toolName,
          args: argumentsOf(input),
        }));
        const usage = usageOf(counts);
        const settled = run.report({
          type: "reply",
          text,
          calls,
          usage,
          ...billedCostIn(counts.raw, providerMetadata),
          cutShort: finishReason.unified === "length",
        });
        if (usage) this.unreportedPromptTokens = undefined;
        if (calls.length > 0) [this.#lastCalls, this.#unasked] = [calls, [...calls]];
        else if (isObserving) run.checkAnswer(text);
        else this.answer = text;
        await settled;
        const stop = earlierStop ?? (calls.length === 0 ? run.textLoop : undefined);
        if (stop) this.isOver = true;
        return stop ? { unified: "other", raw: stop.reason } : finishReason;
      },
      sawError: () => {
        if (this.#request) this.#request.mayBeRetried = true;
      },
      failed: async (error) => {
        if (this.#work.delete(work))
          await run.report({ type: "fault", message: errorText(error), mayBeBilled: !wasRejected(error) });
      },
    };
    this.answer = undefined;
    this.#work.add(work);
    return listener;
  }

  /** Gives the function that takes the call's result. A refusal is thrown, which the SDK hands to the model as the result. */
  startTool(toolCall: ToolCall, signal: AbortSignal | undefined): (result: ToolResult) => void {
    const place = this.#unasked.findIndex(({ id }) => id === toolCall.id);
    if (place >= 0) this.#unasked.splice(place, 1);
    // A call starts as soon as its reply is in, unless it waited for a person's approval.
    if (this.#work.size === 0) this.#run.skipWait();
    const { call, refusal } = this.#run.supervisor.requestTool(toolCall);
    if (refusal !== null) throw new Error(refusal);

    const work = { signal, abandon: () => report(NO_RESULT) };
    const report = (result: ToolResult) => {
      if (this.#work.delete(work)) this.#run.reportTool(call, result);
    };
    this.#work.add(work);
    return report;
  }

  #startTurn(params: Params): void {
    const last = params.prompt.findLast(({ role }) => role === "user");
    this.#run.userSaid(last ? textOf(last) : "");
    const isLonger = params.prompt.length > (this.#prompt?.length ?? Infinity);
    this.unreportedPromptTokens = isLonger ? undefined : promptTokens(estimateTextTokens(wholeText(params)));
    this.asides = new Asides();
    this.#lastCalls = [];
  }

  #requireSameRun(hasResults: boolean, goesOn: boolean): void {
    const { stop } = this.#run.supervisor;
    if (stop && (this.isOver || (!this.#prompt && !goesOn))) {
      throw new InputError(
        `This run was stopped. ${stop.evidence.sentence} Make a new guard to start another.`,
      );
    }
    const isBusy = [...this.#work].some(({ signal }) => !signal?.aborted);
    if (isBusy || (this.#prompt && hasResults && !goesOn)) {
      throw new InputError("A guard follows one conversation, one call at a time. Make a guard for each.");
    }
  }
}

function usageOf({ inputTokens: input, outputTokens: output, raw }: Finish["usage"]): Usage | null {
  const counts = {
    inputTokens: input.total,
    outputTokens: output.total,
    cacheReadTokens: input.cacheRead,
    cacheWriteTokens: input.cacheWrite,
    reasoningTokens: output.reasoning,
  };
  return usageFrom(counts, raw);
}

/** Reads the SDK's errors by their fields, which versions 6 and 7 share. */

function fieldsOf(error: unknown): Partial<APICallError> {
  return error instanceof Object ? error : {};
}

/** The provider answered with an error status, so it bills nothing. */
function wasRejected(error: unknown): boolean {
  const { name, statusCode = 0 } = fieldsOf(error);
  return name === "AI_APICallError" && statusCode >= 400;
}

function isRetryable(error: unknown): boolean {
  return fieldsOf(error).isRetryable === true;
}
