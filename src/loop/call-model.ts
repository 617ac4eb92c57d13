import type { Asking } from "../trace/transcript.ts";
import type { Verdict } from "../trace/values.ts";
import { formatDuration, messageOf, plural } from "../trace/words.ts";
import { backOffMs, within } from "./clock.ts";
import { ending, type Ending, type LiveRun } from "./live-run.ts";
import type { Fault, ModelRequest, Reply } from "./ports.ts";

export type Replied = Reply & { verdicts: Verdict[] };

/** Calls the model, and again after a passing fault. The guards judge each try as they would any call. */
export async function callModel(run: LiveRun, asking: Asking): Promise<Replied | Ending> {
  const { retries } = run.setup.policy;
  for (let retry = 0, waitMs = 0; ; retry += 1) {
    const outcome = await tryModel(run, asking, retry, waitMs);
    if (run.stopped) return run.stopped;
    if (outcome?.type === "reply") return outcome;

    // Where the deadline cut the call off, asking again lets its guard say so.
    const isOutOfTime = run.workMs <= 0;
    if (outcome && !isOutOfTime && !(outcome.passing && retries && retry < retries.max)) {
      const tries = retry > 0 ? ` Gave up after ${plural(retry + 1, "attempt")}.` : "";
      return ending("failed", outcome.message + tries);
    }
    waitMs = isOutOfTime ? 0 : Math.max(outcome?.retryAfterMs ?? 0, backOffMs(retry + 1));
  }
}

/** One try, recorded and charged. It gives nothing where the request never went out. */
export async function tryModel(run: LiveRun, asking: Asking, retry = 0, waitMs = 0) {
  const { clock, signal } = run.setup;
  const { model, reserver } = run.leg;
  const { purpose } = asking;
  const prompt = run.transcript.promptFor(asking);
  const reserved = reserver.reserve(prompt);

  const objections = run.record({
    type: "model-requested",
    ...asking,
    retry,
    waitMs,
    reserved,
    keptBack: reserver.keptBack,
  });
  if (objections.some(({ action }) => action === "stop")) return undefined;
  if (waitMs > 0) await clock.sleep(waitMs, signal);
  if (signal.aborted) return undefined;

  const outcome = await send(run, { ...prompt, maxOutputTokens: reserved.usage.outputTokens });
  if (outcome.type === "fault") {
    const charge = outcome.mayBeBilled ? reserved : null;
    run.record({ type: "model-failed", purpose, message: outcome.message, charge });
    return outcome;
  }

  const { text, usage, cutShort } = outcome;
  const calls = prompt.toolChoice === "none" ? [] : outcome.calls;
  const charge = usage ? { usage, costUsd: model.price.costUsd(usage) } : reserved;
  if (usage) reserver.learn(prompt, usage.inputTokens);
  const verdicts = run.record({
    type: "model-replied",
    purpose,
    text,
    calls,
    charge,
    estimated: !usage,
    cutShort,
  });
  return { ...outcome, calls, verdicts } satisfies Replied;
}

async function send(run: LiveRun, request: ModelRequest): Promise<Reply | Fault> {
  const limitMs = run.callLimitMs;
  const fault = (message: string, passing: boolean): Fault => ({
    type: "fault",
    message,
    passing,
    mayBeBilled: true,
  });
  try {
    const { onText } = run.setup;
    const outcome = await within(limitMs, run.setup, (context) =>
      run.leg.model.call(request, { ...context, onText }),
    );
    if (outcome === "cancelled") return fault("The request was aborted.", false);
    return outcome === "timed-out"
      ? fault(`The model gave no reply in ${formatDuration(limitMs)}.`, true)
      : outcome;
  } catch (error) {
    return fault(`The model call broke: ${messageOf(error)}`, false);
  }
}
