import * as z from "zod";
import { InputError } from "../trace/input-error.ts";
import { isObject } from "../trace/json.ts";
import type { Reasons } from "./gaps.ts";
import { guardedRun } from "./guarded-run.ts";
import * as input from "./input.ts";
import type { Result } from "./tool-calls.ts";
import type { Guard, GuardedRun, GuardOptions } from "./types.ts";
import { WatchedRun } from "./watched-run.ts";

const { parseInput, shape, text, tokens, usd } = input;

const OWN_LOOP_GAPS: Reasons = {
  reflection: "The guard makes no model call of its own, so the model is never asked to reflect.",
  retries: "Retrying is left to your loop.",
};

const optionsInput = shape(input.guardOptions);
const requestInput = shape({ inputTokens: tokens.optional() });
// An SDK's own usage object may be passed whole.
const usageInput = z.object({ inputTokens: tokens, outputTokens: tokens }, { error: "an object" });
const replyInput = shape({ text: text.nullish(), usage: usageInput.nullish(), costUsd: usd.nullish() });

/** Makes the guard for one run of your own agent loop. */
export function createGuard(options: GuardOptions = {}): Guard {
  const { policy, price } = input.settingsOf(parseInput(optionsInput, options, "options"));
  const run = new WatchedRun(policy, price);
  run.start();
  let forcedAnswer: { instruction: string; inputTokens?: number } | undefined;

  const reports: Omit<Guard, keyof GuardedRun> = {
    userSaid(said) {
      run.say(parseInput(text, said, "The user's message"), { injected: false });
    },

    beforeModel(request = {}) {
      const { inputTokens } = parseInput(requestInput, request, "request");
      const warning = run.warn();
      const allowed = run.request({ purpose: "step" }, inputTokens);
      const instruction = run.forcedAnswer(inputTokens);
      forcedAnswer = instruction === undefined ? undefined : { instruction, inputTokens };
      const tell = (allowed ? warning : instruction) ?? null;
      return { allowed, tell, stop: run.stop, maxOutputTokens: policy.maxOutputTokens };
    },

    afterModel(outcome) {
      const reply = hasError(outcome) ? undefined : parseInput(replyInput, outcome, "reply");
      // The loop is free to pass up the forced answer, so it is recorded only once it has been made.
      if (forcedAnswer) {
        const { instruction, inputTokens } = forcedAnswer;
        run.request({ purpose: "forced-answer", instruction }, inputTokens);
        forcedAnswer = undefined;
      }
      if (hasError(outcome)) run.failed(input.errorText(outcome.error), { mayBeBilled: false });
      else run.replied({ text: reply?.text ?? "", usage: reply?.usage ?? null, costUsd: reply?.costUsd });
    },

    beforeTool(name, args) {
      const { call, refusal } = run.askTool(
        parseInput(text, name, "The tool's name"),
        input.argumentsOf(args),
      );
      return { call, allowed: refusal === null, tell: refusal, stop: run.stop };
    },

    afterTool(call, outcome) {
      run.reportTool(parseInput(tokens, call, "The call's number"), resultOf(outcome));
    },
  };
  return Object.assign(
    guardedRun(run, () => OWN_LOOP_GAPS),
    reports,
  );
}

function hasError(outcome: unknown): outcome is { error: unknown } {
  return isObject(outcome) && outcome.error !== undefined && outcome.error !== null;
}

function resultOf(outcome: unknown): Result {
  if (hasError(outcome)) return { status: "error", text: input.errorText(outcome.error) };
  if (!isObject(outcome) || !("result" in outcome)) {
    throw new InputError("A tool's outcome must be { result } or { error }.");
  }
  // Every promise would read as the same empty result.
  if (outcome.result instanceof Promise)
    throw new InputError("A tool's result is a promise. Await it first.");
  return { status: "ok", text: input.resultText(outcome.result) };
}
