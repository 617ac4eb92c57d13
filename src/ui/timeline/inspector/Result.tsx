import type { CallEntry, ModelEntry } from "../../../analysis/timeline.ts";
import { exceedsReservation } from "../../../trace/terminal-record.ts";
import type { Charge } from "../../../trace/values.ts";
import { formatDuration, formatUsd } from "../../../trace/words.ts";
import { Part } from "../../kit/Card.tsx";
import { Facts, Hint, Verbatim } from "../../kit/Text.tsx";
import { LongText } from "./LongText.tsx";

export function Result({ entry }: { entry: CallEntry | ModelEntry }) {
  if (entry.type === "model") {
    return (
      <>
        {entry.outcome?.type === "model-replied" && <LongText text={entry.outcome.text} />}
        <Usage modelCall={entry} />
      </>
    );
  }
  const { request, result, step } = entry;
  return (
    <>
      <Part title="Arguments">
        <Verbatim>{JSON.stringify(request.args, null, 2)}</Verbatim>
      </Part>
      <Part title={result && result.status !== "ok" ? `Result: ${result.status}` : "Result"}>
        {result ? <LongText text={result.text} /> : <Hint>No result has been recorded.</Hint>}
      </Part>
      {step && <Usage modelCall={step} />}
    </>
  );
}

function Usage({ modelCall: { request, outcome } }: { modelCall: ModelEntry }) {
  const charge = outcome?.charge;
  const isEstimate = outcome?.type === "model-failed" || outcome?.estimated;
  return (
    <Part title="The model call">
      <Facts
        facts={{
          Reserved: describeCharge(request.reserved),
          ...(outcome && {
            Charged: charge ? describeCharge(charge) : "nothing, as the request was turned away",
            Took: formatDuration(outcome.atMs - request.atMs),
          }),
        }}
      />
      {charge && isEstimate && (
        <Hint>The provider reported no usage, so this is an estimate: the whole reservation.</Hint>
      )}
      {charge && exceedsReservation(charge, request.reserved) && (
        <Hint>This call used more than was reserved.</Hint>
      )}
    </Part>
  );
}

function describeCharge({ usage, costUsd }: Charge): string {
  const part = (tokens: number | undefined, name: string) =>
    tokens ? ` (${tokens.toLocaleString("en-US")} ${name})` : "";
  const input = `${usage.inputTokens.toLocaleString("en-US")} tokens in${part(usage.cacheReadTokens, "cached")}`;
  const output = `${usage.outputTokens.toLocaleString("en-US")} out${part(usage.reasoningTokens, "reasoning")}`;
  return `${input}, ${output}, ${costUsd === null ? "cost unknown" : formatUsd(costUsd)}`;
}
