import { useState } from "react";
import { asJsonPrompt } from "../../../agent/models/json-protocol/json-prompt.ts";
import type { PairedModelCall } from "../../../run/pairing.ts";
import { isOutsideRun, type Run } from "../../../run/run.ts";
import { Transcript, type Prompt } from "../../../run/transcript.ts";
import type { Message } from "../../../run/values.ts";
import { plural } from "../../../run/words.ts";
import { Button } from "../../kit/Button.tsx";
import { Part } from "../../kit/Card.tsx";
import { Disclosure } from "../../kit/Layout.tsx";
import { Hint } from "../../kit/Text.tsx";
import { LongText } from "./LongText.tsx";
import { readableArgs } from "./readable.ts";
import { ResultText } from "./ResultText.tsx";

const LATEST_MESSAGES = 6;

export function Sent({ run, modelCall }: { run: Run; modelCall: PairedModelCall | undefined }) {
  const [showsAll, setShowsAll] = useState(false);
  if (!modelCall) return <Hint>The model call that asked for this was not recorded.</Hint>;

  const { system, tools, toolChoice, messages } = promptOf(run, modelCall);
  const hidden = showsAll ? 0 : Math.max(0, messages.length - LATEST_MESSAGES);
  return (
    <>
      {isOutsideRun(run) && (
        <Hint>Pieced together from the trace. The real prompt may have held more, or less.</Hint>
      )}
      <Part title="System">
        <LongText text={system} />
      </Part>
      {tools.length > 0 && (
        <Disclosure
          summary={`${plural(tools.length, "tool")}${toolChoice === "none" ? ", none of which may be used" : ""}`}
        >
          {tools.map(({ name, description, parameters }) => (
            <LongText key={name} text={`${name}: ${description}\n${JSON.stringify(parameters)}`} />
          ))}
        </Disclosure>
      )}
      {hidden > 0 && (
        <Button onClick={() => setShowsAll(true)}>Show {plural(hidden, "earlier message")}</Button>
      )}
      {messages.slice(hidden).map((message, place) => (
        <Part
          key={hidden + place}
          title={message.role === "tool" ? `Result of ${message.tool}` : message.role}
        >
          {message.role === "tool" ? <ResultText text={message.text} /> : <LongText text={textOf(message)} />}
        </Part>
      ))}
    </>
  );
}

function promptOf({ events }: Run, { index, request }: PairedModelCall): Prompt {
  const before = events.slice(0, index).filter(({ lane }) => lane === request.lane);
  const prompt = Transcript.of(before).promptFor(request);
  const leg = before.findLast((event) => event.type === "leg-started");
  return leg?.model.protocol === "json" ? asJsonPrompt(prompt, leg.model.name) : prompt;
}

function textOf(message: Message): string {
  if (message.role === "assistant" && message.native) return JSON.stringify(message.native.parts, null, 2);
  const calls = message.role === "assistant" ? message.calls : [];
  return [message.text, ...calls.map(({ tool, args }) => `${tool}\n${readableArgs(args)}`)]
    .filter(Boolean)
    .join("\n\n");
}
