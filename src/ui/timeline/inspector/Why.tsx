import { Fragment } from "react";
import { describe } from "../../../analysis/describe.ts";
import type { CallEntry, Entry, ModelEntry } from "../../../analysis/entries.ts";
import type { Timeline } from "../../../analysis/timeline.ts";
import { findGuard } from "../../../engine/guards.ts";
import { guardLabel } from "../../../engine/names.ts";
import type { GuardVerdict } from "../../../run/values.ts";
import { clip, formatDuration } from "../../../run/words.ts";
import { Button } from "../../kit/Button.tsx";
import { Part } from "../../kit/Card.tsx";
import { later } from "../../kit/later.tsx";
import { Cluster } from "../../kit/Layout.tsx";
import { Hint, Quote, Verbatim } from "../../kit/Text.tsx";
import { errorLineOf } from "../error-line.ts";
import type { LoopsProps } from "../shown-loops.ts";
import { storyOfCall } from "./call-story.ts";
import { LongText } from "./LongText.tsx";
import { LoopNote } from "./LoopNote.tsx";
import { readableArgs } from "./readable.ts";

const Difference = later(async () => (await import("./details.ts")).Difference);

const ACTIONS: Record<GuardVerdict["action"], [done: string, observed: string]> = {
  mark: ["Marked", "Marked"],
  warn: ["Warned", "Would have been warned"],
  refuse: ["Refused", "Would have been refused"],
  reject: ["Rejected", "Would have been rejected"],
  ask: ["Asked for the answer", "Would have been asked for the answer"],
  stop: ["Stopped", "Would have been stopped"],
};

const MOST_LINKS = 3;

interface WhyProps extends LoopsProps {
  entry: Entry;
  timeline: Timeline;
  onSelect: (index: number) => void;
}

export function Why({ entry, timeline: { calls, modelCalls }, onSelect, ...loopsProps }: WhyProps) {
  const earlier = entry.type === "call" && entry.echo ? calls[entry.echo.of - 1] : undefined;
  const story = entry.type === "call" ? storyOfCall(entry, calls) : undefined;
  const error = errorLineOf(entry);
  const tellings = entry.verdicts.filter(({ told }) => told);
  const loopingReply = entry.type === "stop" && modelCalls.find(({ isTextLoop }) => isTextLoop);
  const involved = new Set([
    earlier,
    story?.source,
    ...entry.verdicts.flatMap(({ evidence }) => evidence.calls.map((call) => calls[call - 1])),
  ]);
  const links = [...involved].filter((call): call is CallEntry => call !== undefined && call !== entry);

  return (
    <>
      {entry.verdicts.map((verdict, place) => (
        <Fragment key={place}>
          <strong>
            {ACTIONS[verdict.action][verdict.isObserved ? 1 : 0]}
            {entry.type === "stop" && place === 0 ? `: ${entry.name()}` : ` by ${guardLabel(verdict.guard)}`}
          </strong>
          <p>{verdict.evidence.sentence}</p>
          <LimitNote verdict={verdict} />
        </Fragment>
      ))}
      {story && <p>{story.words}</p>}
      {error && <Verbatim>{error}</Verbatim>}
      <LoopNote entry={entry} {...loopsProps} />
      {entry.type === "call" && <CallStory entry={entry} earlier={earlier} />}
      {entry.type === "model" && <ModelStory entry={entry} />}
      {entry.type === "note" && (
        <Quote>{entry.event.type === "user-said" ? clip(entry.event.text, 5000) : describe(entry)}</Quote>
      )}
      {tellings.map((telling) => (
        <Part
          key={telling.guard}
          title={telling.isObserved ? "The model would have been told" : "The model was told"}
        >
          <Quote tone="repeat">{telling.told}</Quote>
        </Part>
      ))}
      <Cluster>
        {loopingReply && <Button onClick={() => onSelect(loopingReply.index)}>Go to the reply</Button>}
        {links.slice(-MOST_LINKS).map(({ index, request }) => (
          <Button key={index} onClick={() => onSelect(index)}>
            Go to call {request.call}
          </Button>
        ))}
      </Cluster>
    </>
  );
}

/** A budget's sentence has its own figures. */
function LimitNote({ verdict: { guard, action, evidence } }: { verdict: GuardVerdict }) {
  if (action !== "stop" || !findGuard(guard)?.patterns) return null;
  return (
    <Hint>
      “{guardLabel(guard)}” is the guard that stops such a loop.
      {evidence.isGuess && " It waited a little longer than usual, since it could not be sure."}
    </Hint>
  );
}

function CallStory({ entry, earlier }: { entry: CallEntry; earlier: CallEntry | undefined }) {
  const { request, recoveries, step } = entry;
  const thought = step?.outcome?.type === "model-replied" && step.outcome.text;
  const versionOf = ({ request: { call, args } }: CallEntry) => ({
    name: String(call),
    text: readableArgs(args),
  });
  return (
    <>
      {recoveries.map((recovery, place) => (
        <Hint key={place}>
          {recovery.type === "tool-retried"
            ? `${recovery.message} Retried after ${formatDuration(recovery.waitMs)}.`
            : `Its reply was lost. Asked what happened, the tool said that the call ${recovery.happened ? "had" : "had not"} taken effect.`}
        </Hint>
      ))}
      <Part title="Arguments">
        {earlier && versionOf(earlier).text !== versionOf(entry).text ? (
          <Difference before={versionOf(earlier)} after={versionOf(entry)} />
        ) : (
          <LongText text={readableArgs(request.args)} />
        )}
      </Part>
      {thought && (
        <Part title="The model said">
          <Quote>{thought}</Quote>
        </Part>
      )}
    </>
  );
}

function ModelStory({ entry: { request, outcome, isTextLoop } }: { entry: ModelEntry }) {
  return (
    <>
      {request.instruction && (
        <Part title="The loop asked">
          <Quote>{request.instruction}</Quote>
        </Part>
      )}
      {request.shortened && (
        <Hint>The whole transcript was too large or too expensive, so it was shortened for this call.</Hint>
      )}
      {isTextLoop && (
        <Hint>This reply repeats what was already said, so it does not count as an answer.</Hint>
      )}
      {outcome?.type === "model-failed" && <Quote tone="stop">{outcome.message}</Quote>}
      {outcome?.text && (
        <Part title={outcome.type === "model-failed" ? "The model had said so far" : "The model said"}>
          <Quote tone={request.purpose === "reflection" ? "reflection" : "plain"}>{outcome.text}</Quote>
        </Part>
      )}
    </>
  );
}
