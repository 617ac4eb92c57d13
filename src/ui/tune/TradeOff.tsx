import { memo } from "react";
import { Legend, Line, LineChart, ReferenceLine, Tooltip, XAxis, YAxis } from "recharts";
import { isAllPriced } from "../../analysis/tune/figures.ts";
import type { Score } from "../../analysis/tune/score.ts";
import type { GuardKey } from "../../engine/policy.ts";
import { formatPercent } from "../../run/words.ts";
import { Card } from "../kit/Card.tsx";
import { AXIS, LEGEND, LINE, TOOLTIP } from "../kit/chart-look.ts";
import { Options, Select } from "../kit/Controls.tsx";
import { SLIDING_LABELS } from "../policy/guard-controls.ts";
import type { Sweep } from "./sweep.ts";

/** Retries change what the loop does, which replay cannot show. */
const { retries: _untestable, ...SWEEPABLE } = SLIDING_LABELS;

interface TradeOffProps {
  name: GuardKey;
  sweep: Sweep;
  curve: Score[];
  onName: (name: GuardKey) => void;
}

/** Memoised because it is costly to draw. It redraws when new advice arrives, and not at every move of a slider. */
export const TradeOff = memo(function TradeOff({ name, sweep, curve, onName }: TradeOffProps) {
  const { values, current, control } = sweep;
  const format = control.main?.format ?? String;
  const data = curve.map((score, place) => ({
    value: values[place],
    saved:
      score.costUsd && isAllPriced(score)
        ? (score.savedUsd ?? 0) / score.costUsd
        : score.savedSteps / Math.max(1, score.steps),
    lost: score.successesCut === null ? score.stopped / score.runs : score.successesCut / score.successes,
  }));
  const savedName = curve[0]?.costUsd && isAllPriced(curve[0]) ? "money saved" : "steps saved";
  const lostName = curve[0]?.successes ? "good runs cut" : "runs stopped";
  const inWords = data.map(
    ({ value = 0, saved, lost }) =>
      `At ${format(value)}: ${formatPercent(saved)} ${savedName}, ${formatPercent(lost)} ${lostName}.`,
  );
  const picker = (
    <Select quiet aria-label="Setting to vary" value={name} onChange={onName}>
      <Options of={SWEEPABLE} />
    </Select>
  );
  return (
    <Card title="Trade-off" aside={picker}>
      <LineChart
        responsive
        width="100%"
        height={190}
        data={data}
        margin={{ top: 6, right: 8 }}
        title={`What each value of ${control.label} saves and loses`}
        desc={inWords.join(" ")}
      >
        <XAxis
          dataKey="value"
          type="number"
          scale="log"
          domain={["dataMin", "dataMax"]}
          tickFormatter={format}
          minTickGap={24}
          {...AXIS}
        />
        <YAxis width={38} tickFormatter={formatPercent} {...AXIS} />
        <Tooltip
          formatter={(share) => formatPercent(Number(share))}
          labelFormatter={(value) => format(Number(value))}
          {...TOOLTIP}
        />
        <Legend {...LEGEND} />
        {current !== null && <ReferenceLine x={current} stroke="var(--color-muted)" />}
        <Line dataKey="saved" name={savedName} stroke="var(--color-accent)" {...LINE} />
        <Line
          dataKey="lost"
          name={lostName}
          stroke="var(--color-stop-text)"
          strokeDasharray="5 3"
          {...LINE}
        />
      </LineChart>
    </Card>
  );
});
