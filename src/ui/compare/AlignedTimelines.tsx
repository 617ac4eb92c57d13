import { useMemo, useState } from "react";
import { align, AROUND, letterOf } from "../../analysis/compare.ts";
import { describe, markersOf } from "../../analysis/describe.ts";
import type { Entry } from "../../analysis/entries.ts";
import { plural } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Table } from "../kit/Table.tsx";
import { policyName } from "../policy/guard-controls.ts";
import type { ShownRun } from "../timeline/shown-run.ts";
import styles from "./Compare.module.css";

const PAGE_ROWS = 200;

export function AlignedTimelines({ shown }: { shown: ShownRun[] }) {
  const { rows, divergesAt } = useMemo(() => align(shown.map(({ timeline }) => timeline)), [shown]);
  const focus = divergesAt === null ? rows.length - 1 : rows.findIndex(({ call }) => call === divergesAt);
  const [from, setFrom] = useState(Math.max(0, focus - AROUND.before));
  const [to, setTo] = useState(focus + AROUND.after);

  return (
    <Card
      title="Timelines"
      aside={
        divergesAt === null
          ? "They make the same calls throughout"
          : `They first differ at call ${divergesAt}`
      }
    >
      {from > 0 && (
        <Button onClick={() => setFrom(Math.max(0, from - PAGE_ROWS))}>
          Show the {plural(from, "earlier row")} with the same calls
        </Button>
      )}
      <Table label="Aligned timelines" data-even>
        <thead>
          <tr>
            <th>Call</th>
            {shown.map(({ run }, place) => (
              <th key={run.id}>
                <b>{letterOf(place)}</b> {run.settings ? policyName(run.settings) : run.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(from, to).map(({ call, cells }) => (
            <tr key={call} className={call === divergesAt ? styles.diverges : undefined}>
              <th scope="row">
                {call || "start"} {call === divergesAt && <b>first difference</b>}
              </th>
              {cells.map((entries, place) => (
                <td key={place}>
                  {entries.map((entry) => (
                    <Line key={entry.index} entry={entry} />
                  ))}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
      {to < rows.length && (
        <Button onClick={() => setTo(to + PAGE_ROWS)}>
          Show more of the {plural(rows.length - to, "later row")}
        </Button>
      )}
    </Card>
  );
}

function Line({ entry }: { entry: Entry }) {
  const Text = entry.type === "call" ? "code" : "span";
  return (
    <div className={styles.entry}>
      <Text title={describe(entry)}>{describe(entry)}</Text>
      {markersOf(entry).map(({ text, tone }) => (
        <Badge key={text} tone={tone}>
          {text}
        </Badge>
      ))}
    </div>
  );
}
