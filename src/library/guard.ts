import * as z from "zod";
import type { ToolResult } from "../engine/supervisor/open-calls.ts";
import type { ModelOutcome } from "../engine/supervisor/supervisor.ts";
import { InputError } from "../run/input-error.ts";
import { isObject } from "../run/json.ts";
import { usageFrom } from "../run/prices/reported-usage.ts";
import type { Reasons } from "./gaps.ts";
import { argumentsOf, errorText, parseInput, resultText, shape, text, tokens, usd } from "./input.ts";
import { LibraryRun, stopOf } from "./library-run.ts";
import { guardOptions, settingsOf } from "./options.ts";
import type { Guard, GuardOptions, GuardWithLedger, Ledger } from "./types.ts";

const OWN_LOOP_GAPS: Reasons = {
  reflection: "The guard makes no model call of its own, so the model is never asked to reflect.",
  retries: "Retrying is left to your loop.",
};

const requestInput = shape({ inputTokens: tokens.optional() });
const reported = tokens.nullish().transform((count) => count ?? undefined);
const cacheInput = z.object({ cacheReadTokens: reported, cacheWriteTokens: reported });
// An SDK's own usage object may be passed whole. The AI SDK keeps its cache counts under `inputTokenDetails`,
// and the provider's own usage under `raw`. Where the provider gave no counts, its fields are there and undefined.
const usageInput = z
  .object(
    {
      inputTokens: reported,
      outputTokens: reported,
      ...cacheInput.shape,
      cacheWrite1hTokens: reported,
      raw: z.unknown().optional(),
      inputTokenDetails: cacheInput.optional().catch(undefined),
    },
    { error: "an object" },
  )
  .transform(({ inputTokens, outputTokens, inputTokenDetails, raw, ...cache }) =>
    usageFrom(
      {
        inputTokens,
        outputTokens,
        cacheReadTokens: cache.cacheReadTokens ?? inputTokenDetails?.cacheReadTokens,
        cacheWriteTokens: cache.cacheWriteTokens ?? inputTokenDetails?.cacheWriteTokens,
        cacheWrite1hTokens: cache.cacheWrite1hTokens,
      },
      raw,
    ),
  );
/** Another SDK's usage, such as `{ prompt_tokens }`, must not pass for one with no counts. */
const namedUsage = z
  .unknown()
  .refine((usage) => !isObject(usage) || "inputTokens" in usage || Object.keys(usage).length === 0, {
    error: "a number",
    path: ["inputTokens"],
  })
  .pipe(usageInput);
const replyInput = shape({ text: text.nullish(), usage: namedUsage.nullish(), costUsd: usd.nullish() });

/** Makes the guard for one run of your own agent loop. */
export function createGuard(options: GuardOptions & { ledger: Ledger }): GuardWithLedger;
export function createGuard(options?: GuardOptions): Guard;
export function createGuard(options: GuardOptions = {}): Guard | GuardWithLedger {
  const run = new LibraryRun(settingsOf(parseInput(shape(guardOptions), options, "options")));
  const { supervisor } = run;
  run.start();
  // The user's loop may skip the forced answer, so it is recorded only once `afterModel` reports it. A run restored
  // with `from` may already have been offered one by an earlier process.
  let offered = supervisor.planForcedAnswer();

  function verdict(allowed: boolean, tell: string | null | undefined) {
    return { allowed, tell: tell ?? null, stop: stopOf(supervisor.stop) };
  }

  function modelVerdict(allowed: boolean, warning: string | undefined) {
    const tell = allowed ? warning : offered?.asking.instruction;
    return { ...verdict(allowed, tell), maxOutputTokens: supervisor.policy.maxOutputTokens };
  }

  function beforeModel(request: unknown = {}) {
    const { inputTokens } = parseInput(requestInput, request, "request");
    const warning = run.endStep();
    const allowed = supervisor.request(supervisor.plan(supervisor.step, inputTokens));
    offered = supervisor.planForcedAnswer(undefined, inputTokens);
    return modelVerdict(allowed, warning);
  }

  async function claimBeforeModel(request: unknown = {}) {
    const { inputTokens } = parseInput(requestInput, request, "request");
    const warning = run.endStep();
    const allowed = supervisor.request(await run.claim(supervisor.plan(supervisor.step, inputTokens)));
    if (!allowed) await run.settle(null);
    if (!offered?.claim) {
      const forced = supervisor.planForcedAnswer(undefined, inputTokens);
      offered = forced && (await run.claim(forced));
    }
    if (offered?.claim?.granted === false) offered = undefined;
    return modelVerdict(allowed, warning);
  }

  function afterModel(outcome: unknown): Promise<void> {
    const ending = modelOutcomeOf(outcome);
    if (offered) supervisor.request(offered);
    offered = undefined;
    return run.report(ending);
  }

  const modelReports = run.settings.ledger
    ? { beforeModel: claimBeforeModel, afterModel }
    : { beforeModel, afterModel: (outcome: unknown) => void afterModel(outcome) };

  return Object.assign(
    run.view(() => OWN_LOOP_GAPS),
    { userSaid: (said: unknown) => run.userSaid(parseInput(text, said, "The user's message")) },
    modelReports,
    {
      compacted: () => run.compacted(),
      duringModel(textSoFar: unknown) {
        run.requireRequest();
        return { allowed: !supervisor.shouldCut(parseInput(text, textSoFar, "The text so far")) };
      },
      beforeTool(name: unknown, args: unknown) {
        const tool = parseInput(text, name, "The tool's name");
        run.requireNoRequest();
        const id = `call-${supervisor.calls.next}`;
        const { call, refusal } = supervisor.requestTool({
          id,
          tool,
          args: argumentsOf(args),
          joinsReply: true,
        });
        return { call, ...verdict(refusal === null, refusal) };
      },
      afterTool(call: unknown, outcome: unknown) {
        run.reportTool(parseInput(tokens, call, "The call's number"), resultOf(outcome));
      },
      beforeAnswer(answer: unknown) {
        const rejection = run.checkAnswer(parseInput(text, answer, "The answer"));
        return verdict(rejection === undefined && !supervisor.stop, rejection);
      },
    },
  );
}

/** Code may throw `null`, so `{ error: null }` is a failure. Beside a result, it says that there was none. */
function hasError(outcome: unknown): outcome is { error: unknown } {
  if (!isObject(outcome) || !("error" in outcome)) return false;
  return (outcome.error ?? null) !== null || Object.keys(outcome).length === 1;
}

function modelOutcomeOf(outcome: unknown): ModelOutcome {
  if (hasError(outcome)) return { type: "fault", message: errorText(outcome.error), mayBeBilled: false };
  const { text: said, usage = null, costUsd } = parseInput(replyInput, outcome, "reply");
  return { type: "reply", text: said ?? "", calls: [], usage, costUsd, cutShort: false };
}

function resultOf(outcome: unknown): ToolResult {
  if (hasError(outcome)) return { status: "error", text: errorText(outcome.error) };
  if (!isObject(outcome) || !("result" in outcome)) {
    throw new InputError("A tool's outcome must be { result } or { error }.");
  }
  // Every promise would read as the same empty result.
  if (outcome.result instanceof Promise)
    throw new InputError("A tool's result is a promise. Await it first.");
  return { status: "ok", text: resultText(outcome.result) };
}
