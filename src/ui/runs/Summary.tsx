import { SURVEY_PRESET } from "../../analysis/survey.ts";
import { presetLabel } from "../../engine/names.ts";
import { isOutsideRun } from "../../run/run.ts";
import { stopReason } from "../../run/values.ts";
import { formatUsd, plural, REASON_HEADLINES } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Hint } from "../kit/Text.tsx";
import { toneOfReason } from "../timeline/Outcome.tsx";
import { summaryOf, type LogRow } from "./run-log.ts";

/** Outcomes by reason, and the cost of a successful task. */
export function Summary({ rows }: { rows: LogRow[] }) {
  const { usdPerSuccess, successes, leftOut, isPartlySimulated } = summaryOf(rows);
  const unexplained = rows.filter((row) => isOutsideRun(row) && !row.outcome && row.state !== "damaged");
  const open = unexplained.filter(({ status }) => status === "open").length;
  const imported = unexplained.length - open;
  const wouldStop = rows.filter(
    ({ brief }) => brief?.prediction?.by === "replay" && brief.prediction.stop,
  ).length;
  const basis = [
    successes > 0 ? `Failed runs' cost is included.` : "No run with a known cost has succeeded.",
    leftOut > 0 && `It leaves out ${plural(leftOut, "run")} with no label or no known cost.`,
    isPartlySimulated && "Simulated costs count.",
  ];
  return (
    <div role="group" aria-label="Summary">
      <Cluster>
        {stopReason.options.map((reason) => {
          const count = rows.filter(({ outcome }) => outcome?.reason === reason).length;
          return (
            count > 0 && (
              <Badge key={reason} tone={toneOfReason(reason)}>
                {REASON_HEADLINES[reason]} · {count}
              </Badge>
            )
          );
        })}
        {imported > 0 && <Badge>Imported, with no stop reason · {imported}</Badge>}
        {wouldStop > 0 && (
          <Badge tone="repeat">
            “{presetLabel(SURVEY_PRESET)}” would stop · {wouldStop}
          </Badge>
        )}
        {open > 0 && <Badge>Open · {open}</Badge>}
        <b>Cost per success: {formatUsd(usdPerSuccess)}</b>
        <Hint>{basis.filter(Boolean).join(" ")}</Hint>
      </Cluster>
    </div>
  );
}
