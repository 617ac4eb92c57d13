import { useQueries } from "@tanstack/react-query";
import { useMemo, useState, type ReactNode } from "react";
import { Link, useSearchParams } from "wouter";
import { letterOf, MOST_COMPARED, outcomesOf } from "../../analysis/compare.ts";
import { differingSettings, type ComparedSetting } from "../../analysis/settings.ts";
import type { Run } from "../../run/run.ts";
import { ReportButton } from "../export/ReportButton.tsx";
import { Badge } from "../kit/Badge.tsx";
import { Card } from "../kit/Card.tsx";
import { Switch } from "../kit/Controls.tsx";
import { Empty } from "../kit/Empty.tsx";
import { Cluster, Column, Disclosure } from "../kit/Layout.tsx";
import { Table } from "../kit/Table.tsx";
import { Failure, Hint } from "../kit/Text.tsx";
import { useDraft } from "../playground/draft.ts";
import { policyName } from "../policy/guard-controls.ts";
import { storedRunQuery } from "../queries.ts";
import { runPath } from "../routing.ts";
import { show, type ShownRun } from "../timeline/shown-run.ts";
import { AlignedTimelines } from "./AlignedTimelines.tsx";
import styles from "./Compare.module.css";
import { CostCurves } from "./CostCurves.tsx";

/** A longer list would push the timelines out of sight, so only its main settings are in view. */
const MOST_UNFOLDED = 8;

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
  return (
    <>
      <div className={styles.top}>
        <Card title="Outcomes and totals" aside={<Reports runs={runs} />}>
          <SideBySide
            label="Totals"
            rows={outcomesOf(shown)}
            headings={shown.map((one, place) => (
              <Name key={place} shown={one} place={place} />
            ))}
          />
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
      <AlignedTimelines shown={shown} />
    </>
  );
}

function Reports({ runs }: { runs: Run[] }) {
  const [withoutContent, setWithoutContent] = useState(false);
  async function write() {
    const { toComparisonReport } = await import("../../formats/export/comparison-report.ts");
    return toComparisonReport(runs, { policy: useDraft.getState().choice.policy, withoutContent });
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

function Name({ shown: { run, model }, place }: { shown: ShownRun; place: number }) {
  return (
    <>
      <b>{letterOf(place)}</b> <Link href={runPath(run.id)}>{run.title}</Link>{" "}
      {model?.simulated && <Badge>simulated</Badge>}
      <small>{run.settings ? policyName(run.settings) : run.source?.format}</small>
    </>
  );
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
