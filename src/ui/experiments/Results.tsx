import { Link } from "wouter";
import { resultsByArm } from "../../analysis/experiment.ts";
import { formatUsd, plural } from "../../run/words.ts";
import type { RunRow } from "../../storage/run-row.ts";
import { successOfRow } from "../../storage/runs.ts";
import { Badge } from "../kit/Badge.tsx";
import { Card } from "../kit/Card.tsx";
import { later } from "../kit/later.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Table } from "../kit/Table.tsx";
import { Hint } from "../kit/Text.tsx";
import { useBriefs } from "../runs/use-briefs.ts";

const RatesChart = later(async () => (await import("./RatesChart.tsx")).RatesChart);

interface ResultsProps {
  collection: string;
  /** The experiment's runs, oldest first. */
  rows: RunRow[];
  isRunning: boolean;
}

export function Results({ collection, rows, isRunning }: ResultsProps) {
  const planned = rows[0]?.plannedRuns ?? 0;
  const finished = rows.filter(({ outcome }) => outcome && outcome.reason !== "cancelled");
  // A run counts once its loops have been found.
  const surveyed = useBriefs(rows).rows.filter(
    ({ outcome, brief }) => brief && outcome && outcome.reason !== "cancelled",
  );
  const cancelled = rows.filter(({ outcome }) => outcome?.reason === "cancelled").length;
  const results = resultsByArm(
    surveyed.map((row) => ({
      arm: row.arm ?? "",
      success: successOfRow(row),
      hasLoop: Boolean(row.brief?.worst),
      costUsd: row.totals.costUsd,
    })),
  );
  const linkTo = (path: string, more = {}) => `${path}?${new URLSearchParams({ collection, ...more })}`;
  const links = (
    <Cluster>
      {!isRunning && finished.length < planned && (
        <Badge tone="repeat">
          incomplete: {finished.length} of {plural(planned, "run")}
        </Badge>
      )}
      {rows.some(({ model }) => model?.simulated) && <Badge>simulated</Badge>}
      <Link href={linkTo("/runs")}>The runs</Link>
      <Link href={linkTo("/tune")}>Tune on them</Link>
    </Cluster>
  );
  return (
    <Card title={collection} label="Results" aside={links}>
      <RatesChart results={results} />

      <Table label="Results by policy">
        <thead>
          <tr>
            <th>Policy</th>
            {["Succeeded", "Looped", "Mean cost"].map((name) => (
              <th key={name} data-figure>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {results.map(({ arm, runs, succeeded, judged, looped, meanUsd }, place) => (
            <tr key={arm}>
              <td>
                <b>{place + 1}</b> <Link href={linkTo("/runs", { search: `"${arm}"` })}>{arm}</Link>
              </td>
              <td data-figure>{succeeded === null ? "no label" : `${succeeded} of ${judged}`}</td>
              <td data-figure>
                {looped} of {runs}
              </td>
              <td data-figure>{formatUsd(meanUsd)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
      <Hint>
        A run succeeded where its answer, even a partial one, passes the task's check, or you marked it so. It
        looped where <Link href={linkTo("/loops")}>Loops</Link> finds a loop in it.{" "}
        {cancelled > 0 && `This leaves out ${plural(cancelled, "cancelled run")}.`}
      </Hint>
    </Card>
  );
}
