import { useQueries } from "@tanstack/react-query";
import { useMemo, useState, type ReactNode } from "react";
import { Link, useSearchParams } from "wouter";
import { align, letterOf, MOST_COMPARED, outcomesOf, partingOf } from "../../analysis/compare.ts";
import { endHeadline } from "../../analysis/outcome-facts.ts";
import { differingSettings, type ComparedSetting } from "../../analysis/settings.ts";
import { successOf, type Run } from "../../run/run.ts";
import { titleOfRun } from "../../run/title.ts";
import { lowerFirst, plural } from "../../run/words.ts";
import { ReportButton } from "../export/ReportButton.tsx";
import { Badge } from "../kit/Badge.tsx";
import { Card } from "../kit/Card.tsx";
import { Switch } from "../kit/Controls.tsx";
import { Empty } from "../kit/Empty.tsx";
import { Cluster, Column, Disclosure } from "../kit/Layout.tsx";
import { Table } from "../kit/Table.tsx";
import { Failure, Hint } from "../kit/Text.tsx";
import { policyName } from "../policy/guard-controls.ts";
import { policyOnScreen } from "../policy/policy-on-screen.ts";
import { storedRunQuery } from "../queries.ts";
import { runPath } from "../routing.ts";
import { show, type ShownRun } from "../timeline/shown-run.ts";
import { AlignedTimelines } from "./AlignedTimelines.tsx";
import styles from "./Compare.module.css";
import { CostCurves } from "./CostCurves.tsx";

/** Of a longer list, only the main settings are in view. */
const MOST_UNFOLDED = 8;
const MOST_NAMED = 4;

export function Compare() {
  const [params] = useSearchParams();
  const ids = [...new Set(params.getAll("run"))].slice(0, MOST_COMPARED);
  const loads = useQueries({ queries: ids.map(storedRunQuery) });
  const runs = loads.flatMap(({ data }) => data ?? []);
  if (loads.some(({ isPending }) => isPending)) return <Hint>Opening the runs…</Hint>;
  return (
    <Column>
      {loads.map(({ error }, place) => (
        <Failure key={ids[place]} error={error} />
      ))}
      {runs.length >= 2 ? (
        <Comparison key={ids.join()} runs={runs} />
      ) : (
        <Empty title={`Compare 2 to ${MOST_COMPARED} runs`}>
          <Link href="/runs">Select them under Runs</Link>
        </Empty>
      )}
    </Column>
  );
}

function Comparison({ runs }: { runs: Run[] }) {
  const shown = useMemo(() => runs.map(show), [runs]);
  const settings = differingSettings(runs);
  const isFolded = ({ isMain }: ComparedSetting) => !isMain && settings.length > MOST_UNFOLDED;
  const [inView, folded] = [settings.filter((one) => !isFolded(one)), settings.filter(isFolded)];
  const alignment = useMemo(() => align(shown.map(({ timeline }) => timeline)), [shown]);
  const outcomes = outcomesOf(shown);
  const factOf = (name: string, place: number) => outcomes.find((fact) => fact.name === name)?.values[place];
  const main = settings.filter(({ isMain }) => isMain).map(({ name }) => lowerFirst(name));
  return (
    <>
      <Card title="What differed" className={styles.lead} aside={<Reports runs={runs} />}>
        <h3>{partingOf(alignment)}</h3>
        {main.length > 0 && (
          <Hint>
            They differ in: {main.slice(0, MOST_NAMED).join(", ")}
            {settings.length > Math.min(main.length, MOST_NAMED) && ", and more"}.
          </Hint>
        )}
        {shown.map((one, place) => (
          <p key={place}>
            <Name shown={one} place={place} /> {endingOf(one)}. {plural(one.timeline.calls.length, "call")},
            cost {factOf("Cost", place)}.
          </p>
        ))}
      </Card>
      <AlignedTimelines alignment={alignment} names={runs.map(nameOf)} />
      <div className={styles.top}>
        <Card title="Outcomes and totals">
          <SideBySide label="Totals" rows={outcomes} headings={runs.map((_, place) => letterOf(place))} />
        </Card>
        <Card title="Cost">
          <CostCurves timelines={shown.map(({ timeline }) => timeline)} />
        </Card>
      </div>
      <Card title="Settings that differ">
        {settings.length === 0 && <Hint>None of those that the runs record.</Hint>}
        {inView.length > 0 && (
          <SideBySide label="Settings" rows={inView} headings={runs.map((_, place) => letterOf(place))} />
        )}
        {folded.length > 0 && (
          <Disclosure summary={`${folded.length} more`}>
            <SideBySide
              label="More settings"
              rows={folded}
              headings={runs.map((_, place) => letterOf(place))}
            />
          </Disclosure>
        )}
      </Card>
    </>
  );
}

function Reports({ runs }: { runs: Run[] }) {
  const [withoutContent, setWithoutContent] = useState(false);
  async function write() {
    const { toComparisonReport } = await import("../../formats/export/comparison-report.ts");
    return toComparisonReport(runs, { policy: policyOnScreen().policy, withoutContent });
  }
  return (
    <Cluster>
      <Switch value={withoutContent} onChange={setWithoutContent}>
        Leave content out of the report
      </Switch>
      <ReportButton fileName="loopscope-comparison" write={write} />
    </Cluster>
  );
}

function nameOf(run: Run): string {
  return run.settings ? `${titleOfRun(run)} (${run.arm ?? policyName(run.settings)})` : titleOfRun(run);
}

function Name({ shown: { run, model }, place }: { shown: ShownRun; place: number }) {
  return (
    <>
      <b>{letterOf(place)}</b> <Link href={runPath(run.id)}>{nameOf(run)}</Link>{" "}
      {model?.simulated && <Badge>simulated</Badge>}
    </>
  );
}

function endingOf({ run, end, timeline }: ShownRun): string {
  if (end) return endHeadline(end, timeline);
  const success = successOf(run);
  const loops = timeline.loops.findings.length > 0 ? "looped" : "had no loop";
  return success === null ? `It ${loops}` : `It ${loops}, and ${success ? "succeeded" : "failed"}`;
}

interface SideBySideProps {
  label: string;
  headings: ReactNode[];
  rows: { name: string; values: (string | null)[] }[];
}

function SideBySide({ label, headings, rows }: SideBySideProps) {
  return (
    <Table label={label} data-even>
      <thead>
        <tr>
          <th>Run</th>
          {headings.map((heading, place) => (
            <th key={place}>{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ name, values }) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            {values.map((value, place) => (
              <td key={place}>{value ?? "not recorded"}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
