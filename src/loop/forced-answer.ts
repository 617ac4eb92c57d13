import { dailyAllows } from "../guards/decide/daily.ts";
import { fuse } from "../guards/decide/fuse.ts";
import { tokensOf } from "../trace/totals.ts";
import type { Asking } from "../trace/transcript.ts";
import { withoutPartialMark } from "./answer.ts";
import { tryModel } from "./call-model.ts";
import type { Ending, LiveRun } from "./live-run.ts";
import { forcedAnswerText } from "./prompt.ts";
import { shorten } from "./shorten.ts";

/** Sizes to try for a shortened transcript. The smallest fits what was kept back, in any script. */
const SHORTENED_CHARS = [32_000, 16_000, 8000, 4000, 2000, 1000, 400];

/** After a guard's stop, asks once for the best answer so far. Whatever comes of it, the reason stands. */
export async function withForcedAnswer(run: LiveRun, end: Ending): Promise<Ending> {
  const { policy, signal } = run.setup;
  const isCutOff = end.reason === "no_progress" || end.reason === "budget_exceeded";
  const isDue = policy.forcedAnswer && isCutOff && end.answer.kind === "none" && end.guard !== fuse.name;
  if (!isDue || signal.aborted || run.workMs <= 0) return end;

  const asking = askings(run, end).find((one) => fits(run, one));
  const outcome = asking && (await tryModel(run, asking));
  const text = outcome?.type === "reply" ? withoutPartialMark(outcome.text) : "";
  return text === "" ? end : { ...end, answer: { kind: "partial", text, checked: false } };
}

/** The ways to ask, best first. */
function askings(run: LiveRun, { evidence }: Ending): Asking[] {
  const whole: Asking = { purpose: "forced-answer", instruction: forcedAnswerText(evidence.sentence) };
  return [
    whole,
    ...SHORTENED_CHARS.map((chars) => ({ ...whole, shortened: shorten(run.transcript.messages, chars) })),
  ];
}

function fits(run: LiveRun, asking: Asking): boolean {
  const { cost, tokens } = run.setup.policy;
  const { usage, costUsd } = run.leg.reserver.reserve(run.transcript.promptFor(asking));
  const { left } = run;
  const roomUsd = cost && cost.check === "before" ? left.costUsd : null;
  const roomTokens = tokens && tokens.check === "before" ? left.tokens : null;
  const mostTokens = Math.min(roomTokens ?? Infinity, run.leg.model.info.contextWindowTokens ?? Infinity);
  const todayUsd = run.events.findLast((event) => event.type === "model-requested")?.todayUsd;
  const fitsToday = todayUsd === undefined || dailyAllows(run.setup.policy, todayUsd, costUsd, null);
  return fitsToday && (costUsd ?? 0) <= (roomUsd ?? Infinity) && tokensOf(usage) <= mostTokens;
}
