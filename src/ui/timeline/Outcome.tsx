import { adviceFor } from "../../analysis/advice.ts";
import type { Tone } from "../../analysis/describe.ts";
import { terminalRecord } from "../../run/terminal-record.ts";
import type { Answer, StopReason } from "../../run/values.ts";
import { clip, endHeadline, plural, summariseTotals } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Button } from "../kit/Button.tsx";
import { Banner } from "./Banner.tsx";
import type { ShownRun } from "./shown-run.ts";

const ANSWER_CHARS = 240;

export function toneOfReason(reason: StopReason): Tone {
  if (reason === "cancelled") return "plain";
  return reason === "completed" ? "new" : "stop";
}

export function answerLabel({ kind, checked }: Answer): string {
  if (kind === "none") return "no answer";
  return kind === "final" && !checked ? "final answer, unchecked" : `${kind} answer`;
}

const WAITING_WORDS = {
  ready: ["Ready", "Press Run to watch the agent work, or Step to go one model call at a time."],
  running: ["Running", "The guards are asked before each call and after each result."],
  pausing: ["Pausing…", "The run will pause when this step ends. Stop ends it at once."],
  paused: ["Paused", "The clock is stopped. Take a step, or continue."],
  "paused-elsewhere": ["Paused in another tab", "Continue or stop it in the tab that started it."],
} as const;

export type Progress = Exclude<keyof typeof WAITING_WORDS, "ready">;

interface OutcomeProps {
  shown: ShownRun | undefined;
  progress: Progress;
  onShowRecord: () => void;
}

/** One element serves every state, so that a screen reader announces each change. */
export function Outcome({ shown, progress, onShowRecord }: OutcomeProps) {
  const simulated = shown?.model?.simulated && <Badge>simulated</Badge>;
  if (!shown?.end) {
    const [headline, detail] = WAITING_WORDS[shown ? progress : "ready"];
    return (
      <Banner aria-label="Outcome" tone={shown ? "accent" : "plain"} headline={headline} badges={simulated}>
        <p>{detail}</p>
      </Banner>
    );
  }

  const record = terminalRecord(shown.run);
  const { reason, evidence, answer, success, callsOverReservation } = record;
  const advice = adviceFor(shown.run, shown.timeline);
  const badges = (
    <>
      <Badge>{answerLabel(answer)}</Badge> {simulated}{" "}
      {reason === "completed" && success === false && <Badge tone="stop">would fail the task's check</Badge>}
    </>
  );
  return (
    <Banner
      aria-label="Outcome"
      tone={toneOfReason(reason)}
      headline={endHeadline(record)}
      badges={badges}
      action={<Button onClick={onShowRecord}>{answer.text === null ? "Record" : "Answer and record"}</Button>}
    >
      <p>
        {evidence.sentence} {summariseTotals(record)}.
        {callsOverReservation > 0 && ` ${plural(callsOverReservation, "call")} used more than was reserved.`}
      </p>
      {advice && (
        <p>
          <strong>What to change:</strong> {advice}
        </p>
      )}
      {answer.kind === "final" && <q>{clip(answer.text ?? "", ANSWER_CHARS)}</q>}
    </Banner>
  );
}
