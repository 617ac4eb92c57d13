import type { CallEntry, ModelEntry } from "../../../analysis/entries.ts";
import type { PairedModelCall } from "../../../run/pairing.ts";
import { exceedsReservation } from "../../../run/terminal-record.ts";
import type { Charge } from "../../../run/values.ts";
import { formatCount, formatDuration, formatUsd } from "../../../run/words.ts";
import { Part } from "../../kit/Card.tsx";
import { Facts, Hint } from "../../kit/Text.tsx";
import { LongText } from "./LongText.tsx";
import { readableArgs } from "./readable.ts";
import { ResultText } from "./ResultText.tsx";

export function Result({ entry, isImported }: { entry: CallEntry | ModelEntry; isImported: boolean }) {
  if (entry.type === "model") {
    return (
      <>
        {entry.outcome?.type === "model-replied" && <LongText text={entry.outcome.text} />}
        <Usage isImported={isImported} modelCall={entry} />
      </>
    );
  }
  const { request, result, step } = entry;
  return (
    <>
      <Part title="Arguments">
        <LongText text={readableArgs(request.args)} />
      </Part>
      <Part title={result && result.status !== "ok" ? `Result: ${result.status}` : "Result"}>
        {result && result.text !== null ? (
          <ResultText text={result.text} />
        ) : (
          <Hint>No result has been recorded.</Hint>
        )}
      </Part>
      {step && <Usage isImported={isImported} modelCall={step} />}
    </>
  );
}

function Usage({
  modelCall: { request, outcome },
  isImported,
}: {
  modelCall: PairedModelCall;
  isImported: boolean;
}) {
  const charge = outcome?.charge;
  const isEstimate = outcome && outcome.estimated !== false;
  return (
    <Part title="The model call">
      <Facts
        facts={{
          ...(!isImported && { Reserved: describeCharge(request.reserved) }),
          ...(outcome && {
            Charged: charge ? describeCharge(charge) : "nothing, as the request was turned away",
            Took:
              isImported && outcome.atMs === request.atMs
                ? "unknown"
                : formatDuration(outcome.atMs - request.atMs),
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
  const cost = costUsd === null ? "cost unknown" : formatUsd(costUsd);
  if (!usage) return `tokens unknown, ${cost}`;
  const part = (tokens: number | undefined, name: string) =>
    tokens ? ` (${formatCount(tokens)} ${name})` : "";
  const input = `${formatCount(usage.inputTokens)} tokens in${part(usage.cacheReadTokens, "cached")}`;
  const output = `${formatCount(usage.outputTokens)} out${part(usage.reasoningTokens, "reasoning")}`;
  return `${input}, ${output}, ${cost}`;
}
