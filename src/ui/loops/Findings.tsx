import { useMemo } from "react";
import { Link } from "wouter";
import { summarySentences } from "../../analysis/loops/words.ts";
import { digestOf } from "../../run/digest.ts";
import { formatPercent, plural } from "../../run/words.ts";
import type { RunRow } from "../../storage/run-row.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Cluster, Page } from "../kit/Layout.tsx";
import { Progress } from "../kit/Progress.tsx";
import { Hint, Problem } from "../kit/Text.tsx";
import { collectionPath } from "../routing.ts";
import { Causes } from "./Causes.tsx";
import { Group } from "./Group.tsx";
import styles from "./Loops.module.css";
import { Overview } from "./Overview.tsx";
import { useSummary } from "./use-summary.ts";

interface FindingsProps {
  rows: RunRow[];
  collection: string | null;
  /** The group that the address names. */
  cause: string | null;
}

/** The loops of one collection: its causes on the left, and the chosen one on the right. */
export function Findings({ rows, collection, cause }: FindingsProps) {
  const { found, share, problem, isCancelled, setCancelled } = useSummary(rows);
  // A group's key quotes its runs, and their text does not belong in an address.
  const ids = useMemo(
    () => found?.summary.groups.map(({ key }) => digestOf(key).slice(0, 10)) ?? [],
    [found],
  );

  if (problem) return <Problem>{problem}</Problem>;
  if (!found) {
    return (
      <Page>
        <Card title="Finding the loops">
          {isCancelled ? (
            <Cluster>
              <Button look="primary" onClick={() => setCancelled(false)}>
                Continue
              </Button>
              <Hint>
                Cancelled at {formatPercent(share)}. The runs that were read will not be read again.
              </Hint>
            </Cluster>
          ) : (
            <Progress label={plural(rows.length, "run")} share={share} onCancel={() => setCancelled(true)} />
          )}
        </Card>
      </Page>
    );
  }

  const { summary, damaged } = found;
  const overview = (
    <Overview
      summary={summary}
      rows={rows}
      damaged={damaged}
      sentences={[...summarySentences(summary), ...(share < 1 ? ["Newer runs are being read."] : [])]}
    />
  );
  const asked = ids.indexOf(cause ?? "");
  const chosen = Math.max(0, asked);
  const group = summary.groups[chosen];
  if (!group) return <Page>{overview}</Page>;

  const pathOf = (place: number) =>
    `/loops?${new URLSearchParams({ ...(collection !== null && { collection }), cause: ids[place] ?? "" })}`;
  return (
    <div className={styles.screen} data-open={asked >= 0}>
      <div className={styles.causes}>
        {overview}
        {cause !== null && asked < 0 && (
          <Problem>These runs have no loop with the cause that this link names.</Problem>
        )}
        <Causes summary={summary} chosen={chosen} pathOf={pathOf} />
      </div>
      <div key={group.key} className={styles.group}>
        <Link className={styles.back} href={collectionPath("loops", collection)}>
          ← All causes
        </Link>
        <Group group={group} unit={summary.unit} collection={collection} />
      </div>
    </div>
  );
}
