import type { ReactNode } from "react";
import type { Tone } from "../../analysis/describe.ts";
import { endHeadline } from "../../analysis/outcome-facts.ts";
import { terminalRecord } from "../../run/terminal-record.ts";
import type { Answer, StopReason } from "../../run/values.ts";
import { clip, plural } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Button } from "../kit/Button.tsx";
import { Banner } from "./Banner.tsx";
import type { LoopsProps } from "./shown-loops.ts";
import type { ShownRun } from "./shown-run.ts";
import { WhatToChange } from "./WhatToChange.tsx";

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

interface OutcomeProps extends LoopsProps {
  /** A button at its right. */
  action?: ReactNode;
  shown: ShownRun | undefined;
  progress: Progress;
  onShowRecord: () => void;
}

/** One element serves every state, so that a screen reader announces each change. */
export function Outcome({ shown, progress, action, onShowRecord, ...loopsProps }: OutcomeProps) {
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
  const badges = (
    <>
      {simulated}{" "}
      {reason === "completed" && success === false && <Badge tone="stop">would fail the task's check</Badge>}
    </>
  );
  return (
    <Banner
      aria-label="Outcome"
      tone={reason === "completed" && success === false ? "repeat" : toneOfReason(reason)}
      headline={endHeadline(record, shown.timeline)}
      badges={badges}
      action={action}
    >
      <p>
        {evidence.sentence}
        {callsOverReservation > 0 &&
          ` ${plural(callsOverReservation, "call")} cost more than was set aside.`}{" "}
        <Button look="inline" onClick={onShowRecord}>
          {answer.kind === "none" ? "No answer. See the details" : `See its ${answerLabel(answer)}`}
        </Button>
      </p>
      {answer.kind === "final" ? (
        <q>{clip(answer.text ?? "", ANSWER_CHARS)}</q>
      ) : (
        <WhatToChange shown={shown} {...loopsProps} />
      )}
    </Banner>
  );
}
