import { guardLabel } from "../../../engine/names.ts";
import { asText, type JsonObject } from "../../../run/json.ts";
import type { Run } from "../../../run/run.ts";
import { terminalRecord } from "../../../run/terminal-record.ts";
import type { BudgetLeft } from "../../../run/values.ts";
import { formatDuration, formatTokens, formatUsd, plural } from "../../../run/words.ts";
import { Part } from "../../kit/Card.tsx";
import { Facts, Quote, Verbatim } from "../../kit/Text.tsx";
import { answerLabel } from "../Outcome.tsx";
import { LongText } from "./LongText.tsx";

export function Record({ run }: { run: Run }) {
  const record = terminalRecord(run);
  const { answer, success, state, effectsToReconcile } = record;
  const model = run.events.findLast((event) => event.type === "leg-started")?.model;
  return (
    <>
      {answer.text !== null && (
        <Part title={answerLabel(answer)}>
          <Quote tone={answer.kind === "final" ? "new" : "stop"}>{answer.text}</Quote>
        </Part>
      )}
      {effectsToReconcile.length > 0 && (
        <Part title="Effects to reconcile">
          {effectsToReconcile.map(({ call, tool, args }) => (
            <Verbatim key={call}>{`Call ${call}: ${tool} ${asText(args)}`}</Verbatim>
          ))}
        </Part>
      )}
      <Facts
        facts={{
          Reason: record.reason,
          Guard: record.guard ? guardLabel(record.guard) : "none",
          "Task's check": success === null ? "there is none" : success ? "passes" : "does not pass",
          Steps: record.steps,
          Calls: listOf(record.callsPerTool),
          Refused: record.refusals,
          Tokens: `${formatTokens(record.inputTokens)} in, ${formatTokens(record.outputTokens)} out`,
          Cost: formatUsd(record.costUsd),
          Left: describeLeft(record.left),
          ...(model?.temperature !== undefined && { Temperature: model.temperature }),
          ...(model?.effort && { "Reasoning effort": model.effort }),
          Preset: record.preset,
          Changes: listOf(record.changes),
          "Run id": record.runId,
        }}
      />
      {state && (
        <Part title={`Last state, version ${state.version}`}>
          <LongText text={JSON.stringify(state.snapshot, null, 2)} />
        </Part>
      )}
    </>
  );
}

function listOf(values: JsonObject): string {
  return (
    Object.entries(values)
      .map(([name, value]) => `${name}: ${asText(value)}`)
      .join(", ") || "none"
  );
}

function describeLeft({ steps, tokens, costUsd, ms }: BudgetLeft): string {
  const spell = (left: number | null, format: (value: number) => string) => {
    if (left === null) return [];
    return [left < 0 ? `${format(-left)} over` : format(left)];
  };
  const parts = [
    ...spell(steps, (count) => plural(count, "step")),
    ...spell(tokens, (count) => `${formatTokens(count)} tokens`),
    ...spell(costUsd, formatUsd),
    ...spell(ms, formatDuration),
  ];
  return parts.join(", ") || "no budget to count down";
}
