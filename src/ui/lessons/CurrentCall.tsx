import { clsx } from "clsx";
import { describe, markersOf } from "../../analysis/describe.ts";
import type { CallEntry, Entry } from "../../analysis/entries.ts";
import { endHeadline } from "../../analysis/outcome-facts.ts";
import { terminalRecord } from "../../run/terminal-record.ts";
import { clip } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import card from "../kit/Card.module.css";
import { errorLineOf } from "../timeline/error-line.ts";
import { storyOfCall } from "../timeline/inspector/call-story.ts";
import { answerLabel, toneOfReason } from "../timeline/Outcome.tsx";
import type { ShownRun } from "../timeline/shown-run.ts";
import styles from "./Slide.module.css";

const RESULT_CHARS = 400;

/** One call in large type, in place of the timeline and the inspector. At the run's end it gives the outcome too. */
export function CurrentCall({ shown, entry }: { shown: ShownRun; entry: Entry }) {
  const { calls, entries } = shown.timeline;
  // What follows a call, such as a reflection or a stop, is told under that call.
  const call = calls.findLast(({ index }) => index <= entry.index);
  const subject = call ?? entry;
  const isEnd = shown.end !== undefined && entry === entries.at(-1);
  return (
    <section className={clsx(card.surface, styles.call)} aria-label="Current call" aria-live="polite">
      <h3>
        {call && <span>Call {call.request.call}</span>}
        <code title={describe(subject)}>{describe(subject)}</code>
        {markersOf(subject).map(({ text, tone }) => (
          <Badge key={text} tone={tone}>
            {text}
          </Badge>
        ))}
      </h3>
      {isEnd ? (
        <Ending shown={shown} />
      ) : entry.type === "call" ? (
        <CallStory call={entry} calls={calls} />
      ) : (
        call && <p>{describe(entry)}</p>
      )}
    </section>
  );
}

function CallStory({ call, calls }: { call: CallEntry; calls: CallEntry[] }) {
  const verdicts = call.verdicts.map(({ evidence }) => evidence.sentence).join(" ");
  const result = errorLineOf(call) ?? call.result?.text;
  return (
    <>
      <p>{verdicts || storyOfCall(call, calls)?.words}</p>
      {result && <samp>{clip(result, RESULT_CHARS)}</samp>}
    </>
  );
}

function Ending({ shown }: { shown: ShownRun }) {
  const { reason, guard, evidence, answer } = terminalRecord(shown.run);
  return (
    <p role="status" aria-label="Outcome" className={styles.ending} data-tone={toneOfReason(reason)}>
      <strong>{endHeadline({ reason, guard }, shown.timeline)}</strong> <Badge>{answerLabel(answer)}</Badge>{" "}
      {evidence.sentence} {answer.kind === "final" && <q>{clip(answer.text ?? "", RESULT_CHARS)}</q>}
    </p>
  );
}
