import type { PlannedCall } from "../engine/supervisor/supervisor.ts";
import type { Asking } from "../run/transcript.ts";
import { formatDuration, messageOf, plural } from "../run/words.ts";
import { backOffMs } from "./clock.ts";
import { ending, type Ending, type LiveRun } from "./live-run.ts";
import type { Fault, Reply } from "./ports.ts";
import { FAULT_MARGIN_MS, send } from "./send.ts";

/** Calls the model, and retries after a transient fault. The guards judge each try as they would any call. */
export async function callModel(run: LiveRun, asking: Asking): Promise<Reply | Ending> {
  const { retries } = run.setup.policy;
  // A reply with no tool call can earn a warning too.
  run.supervisor.endStep();
  let fault: Fault | undefined;
  for (let retry = 0, waitMs = 0; ; retry += 1) {
    const outcome = await tryModel(run, run.supervisor.plan(asking), waitMs);
    const isOutOfTime = run.workMs <= 0;
    if (outcome?.type === "reply") return run.stopped ?? outcome;
    if (outcome && !isOutOfTime) fault = outcome;
    if (run.stopped) return namingFault(run.stopped, fault);

    // If the deadline cut the call off, go round again without waiting, so that the deadline guard records the stop.
    waitMs = isOutOfTime ? 0 : Math.max(outcome?.retryAfterMs ?? 0, backOffMs(retry + 1));
    if (!outcome || isOutOfTime) continue;

    const tries = retry > 0 ? ` Gave up after ${plural(retry + 1, "attempt")}.` : "";
    if (!outcome.isTransient || !retries || retry >= retries.max) return failed(outcome, tries);
    if (waitMs + FAULT_MARGIN_MS >= run.workMs)
      return failed(outcome, ` The deadline leaves no time to try again.${tries}`);
  }
}

function failed({ message, retryAfterMs }: Fault, why: string): Ending {
  const wait = retryAfterMs ? ` It asked for a wait of ${formatDuration(retryAfterMs)}.` : "";
  const rest = wait + why;
  // The message may end in a server's own words, with no full stop.
  return ending("failed", rest && !/[.!?…]$/.test(message) ? `${message}.${rest}` : message + rest);
}

/** A guard's reason stands, but the user should know that a fault used the budget up. */
function namingFault(end: Ending, fault: Fault | undefined): Ending {
  if (!fault || !end.guard) return end;
  const sentence = `${end.evidence.sentence} The last call failed. ${fault.message}`;
  return { ...end, evidence: { ...end.evidence, sentence } };
}

/** Makes one attempt. Returns `undefined` if the request was never sent. */
export async function tryModel(
  run: LiveRun,
  planned: PlannedCall,
  waitMs = 0,
): Promise<Reply | Fault | undefined> {
  const { supervisor, setup } = run;
  const claimed = await supervisor.claim(planned).catch(ledgerFault);
  if ("message" in claimed) return claimed;

  const mayGo = supervisor.request(claimed, waitMs);
  if (mayGo && waitMs > 0) await setup.clock.sleep(waitMs, setup.signal);
  const prompt = run.transcript.promptFor(planned.asking);
  const request = { ...prompt, maxOutputTokens: planned.reserved.usage.outputTokens };
  const sent = mayGo && !setup.signal.aborted ? await send(run, request) : undefined;
  const outcome = sent?.type === "reply" && prompt.toolChoice === "none" ? withoutCalls(sent) : sent;
  if (outcome?.type === "fault" && outcome.retryAfterMs)
    run.quietUntilMs = setup.clock.nowMs() + outcome.retryAfterMs;
  await supervisor.settle(outcome ? supervisor.report(outcome) : null);
  return outcome;
}

function ledgerFault(error: unknown): Fault {
  const message = `Today's spending cannot be recorded, so no paid call is made. Allow this site to store data. ${messageOf(error)}`;
  return { type: "fault", message, isTransient: false, mayBeBilled: false };
}

function withoutCalls(reply: Reply): Reply {
  const { native: _holdsTheCalls, ...plain } = reply;
  return reply.calls.length > 0 ? { ...plain, calls: [] } : reply;
}
