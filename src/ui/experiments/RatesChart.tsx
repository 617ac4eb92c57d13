import { ReferenceDot, Scatter, ScatterChart, XAxis, YAxis } from "recharts";
import type { ArmResult } from "../../analysis/experiment.ts";
import { formatPercent, formatUsd } from "../../run/words.ts";
import { AXIS } from "../kit/chart-look.ts";
import styles from "./Experiments.module.css";
import { labelsOf } from "./point-labels.ts";

const RATES = [
  {
    title: "Succeeded",
    fill: "var(--color-new)",
    of: ({ succeeded, judged }: ArmResult) => succeeded && succeeded / judged,
  },
  { title: "Looped", fill: "var(--color-repeat)", of: ({ looped, runs }: ArmResult) => looped / runs },
];

const LABEL = {
  position: "top",
  offset: 9,
  fill: "var(--color-text)",
  fontSize: 12,
  fontWeight: 600,
} as const;

/** How often each arm succeeded and looped, against its mean cost. The table beside it gives the same as text. */
export function RatesChart({ results }: { results: ArmResult[] }) {
  const costs = results.flatMap(({ meanUsd }) => meanUsd || []);
  if (costs.length === 0) return null;
  const [least, most] = [Math.min(...costs) / 2, Math.max(...costs) * 2];
  const span = Math.log(most / least);
  const ticks = [0.001, 0.01, 0.1, 1, 10, 100]
    .flatMap((power) => [power, 3 * power])
    .filter((usd) => usd >= least && usd <= most);

  return (
    <div className={styles.charts}>
      {RATES.map(({ title, fill, of }) => (
        <figure key={title}>
          <figcaption>{title}, against mean cost</figcaption>
          <ScatterChart
            responsive
            width="100%"
            height={280}
            margin={{ top: 24, right: 24 }}
            title={`${title}, against mean cost`}
          >
            <XAxis
              dataKey="usd"
              type="number"
              scale="log"
              domain={[least, most]}
              ticks={ticks}
              tickFormatter={formatUsd}
              {...AXIS}
            />
            <YAxis
              dataKey="rate"
              type="number"
              domain={[0, 1]}
              width={42}
              padding={{ bottom: 12 }}
              tickFormatter={formatPercent}
              {...AXIS}
            />
            <Scatter data={pointsOf(results, of)} fill={fill} isAnimationActive={false} />
            {labelsOf(
              pointsOf(results, of).map(({ number, usd, rate }) => ({
                number,
                x: Math.log(usd / least) / span,
                y: rate,
              })),
            ).map(({ text, x, y }) => (
              <ReferenceDot
                key={text}
                x={least * Math.exp(x * span)}
                y={y}
                r={0}
                label={{ value: text, ...LABEL }}
              />
            ))}
          </ScatterChart>
        </figure>
      ))}
    </div>
  );
}

/** Each is labelled with its arm's number in the table, as names would run into each other. */
function pointsOf(results: ArmResult[], rateOf: (result: ArmResult) => number | null) {
  return results.flatMap((result, place) => {
    const [usd, rate] = [result.meanUsd, rateOf(result)];
    return usd && rate !== null ? [{ number: place + 1, usd, rate }] : [];
  });
}
