/** One request to the model, held to the deadline and timed out on silence. */
import { Pairing } from "../run/pairing.ts";
import { formatDuration, messageOf } from "../run/words.ts";
import { within } from "./clock.ts";
import { LONGEST_SILENCE_MS, type LiveRun } from "./live-run.ts";
import type { Fault, ModelRequest, Reply } from "./ports.ts";

/** A retry or a hung call is cut off this long before the deadline, so that the run ends on the fault and not on its budget. */
export const FAULT_MARGIN_MS = 500;
const HANG_MS = 30_000;

export async function send(run: LiveRun, request: ModelRequest): Promise<Reply | Fault> {
  const { supervisor, setup } = run;
  const { model } = run.leg;
  const { clock } = setup;
  const endMs = clock.nowMs() + run.workMs;
  const faultEndMs = supervisor.stop ? endMs : endMs - FAULT_MARGIN_MS;
  const [isRetry, hangMs] = [supervisor.state.failedTries > 0, hangMsOf(run)];
  let [text, heardAtMs] = ["", clock.nowMs()];
  let calling: Promise<Reply | Fault> | undefined;

  const isHungBy = (atMs: number) => atMs - heardAtMs >= hangMs;
  const dueMs = () =>
    Math.min(heardAtMs + LONGEST_SILENCE_MS, isRetry || isHungBy(faultEndMs) ? faultEndMs : endMs);

  function onText(textSoFar: string): void {
    heardAtMs = clock.nowMs();
    if (textSoFar !== text) setup.onText?.(textSoFar);
    text = textSoFar;
  }

  /** Text that streamed in before a fault is paid for, so the fault keeps it. */
  function faultOf(fault: Partial<Fault> & Pick<Fault, "message">): Fault {
    return { type: "fault", isTransient: false, mayBeBilled: true, ...fault, ...(text && { text }) };
  }

  try {
    const shouldCut = (textSoFar: string) => supervisor.shouldCut(textSoFar);
    const outcome = await within(dueMs, setup, (context) => {
      return (calling = model.call(request, { ...context, onText, shouldCut }));
    });
    if (typeof outcome !== "string") return outcome.type === "fault" ? faultOf(outcome) : outcome;

    const silentMs = clock.nowMs() - heardAtMs;
    const late = model.reportsWhenAborted && calling ? await clock.hold(calling) : undefined;
    const used = late?.type === "fault" && late;
    if (outcome === "cancelled") return faultOf({ ...used, message: "The request was aborted." });
    const message =
      silentMs >= Math.min(hangMs, LONGEST_SILENCE_MS)
        ? `The model sent nothing for ${formatDuration(silentMs)}.`
        : "The time ran out before the model had finished its reply.";
    return faultOf({ ...used, message, isTransient: true });
  } catch (error) {
    return faultOf({ message: `The model call broke: ${messageOf(error)}` });
  }
}

/**
 * How long a silence must be to count as a hang when the deadline comes: 30 s, or a third of the working time if that
 * is less. A model that has already been slow gets twice its slowest reply, and the simulated one never hangs.
 */
function hangMsOf({ leg, workMs, setup, supervisor }: LiveRun): number {
  if (leg.model.info.simulated) return Infinity;
  const slowestMs = Pairing.of(supervisor.events).modelCalls.reduce(
    (most, { request, outcome }) =>
      outcome?.type === "model-replied" ? Math.max(most, outcome.atMs - request.atMs - request.waitMs) : most,
    0,
  );
  return Math.max(Math.min(HANG_MS, (setup.clock.nowMs() + workMs) / 3), 2 * slowestMs);
}
