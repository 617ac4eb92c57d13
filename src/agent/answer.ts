import type { CheckResult } from "../run/values.ts";
import { ending, type Ending, type LiveRun } from "./live-run.ts";
import type { Reply } from "./ports.ts";
import { PARTIAL_MARK } from "./prompt.ts";

const PARTIAL_OPENING = new RegExp(`^\\W*${PARTIAL_MARK}[\\s*]*`, "i");

export function withoutPartialMark(text: string): string {
  return text.replace(PARTIAL_OPENING, "").trim();
}

/** A reply with no tool call is an answer. It ends the run unless it is rejected. */
export function considerAnswer(run: LiveRun, reply: Reply): Ending | undefined {
  const { task, policy } = run.setup;
  const text = withoutPartialMark(reply.text);
  if (text !== "" && PARTIAL_OPENING.test(reply.text)) {
    const answer = { kind: "partial", text, checked: false } as const;
    return ending("no_progress", "The model said that it could not finish, and gave what it had.", answer);
  }

  const flaw = flawOf(text, reply.cutShort);
  const objection = flaw ? undefined : task.hook?.();
  if (objection !== undefined) {
    run.supervisor.tell(objection);
    return undefined;
  }

  const followUp = flaw ? undefined : run.followUps.shift();
  if (followUp !== undefined) {
    run.supervisor.record({
      type: "user-said",
      text: followUp,
      injected: false,
      ...(task.startsAfresh && { replacesHistory: true }),
    });
    return undefined;
  }

  const check = flaw ?? task.check?.(text) ?? null;
  const rejection = run.supervisor.checkAnswer(check);
  if (run.stopped) return run.stopped;
  if (flaw && !rejection) run.supervisor.tell(flaw.why);
  if (flaw || rejection) return undefined;

  const checked = check !== null && policy.completion !== false;
  const sentence = checked
    ? "The answer passed the task's check."
    : "The model answered, and nothing checked it.";
  return ending("completed", sentence, { kind: "final", text, checked });
}

/** Why a reply cannot count as an answer, whatever the task and the policy. */
function flawOf(text: string, cutShort: boolean): CheckResult | undefined {
  if (cutShort)
    return { passed: false, why: "The reply was cut off at the limit on its length. Be briefer." };
  return text === "" ? { passed: false, why: "The reply held no answer and no tool call." } : undefined;
}
