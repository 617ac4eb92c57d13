import { Fragment, useState } from "react";
import { AROUND, letterOf, type AlignedRow, type Alignment } from "../../analysis/compare.ts";
import { describe, markersOf } from "../../analysis/describe.ts";
import type { CallEntry, Entry } from "../../analysis/entries.ts";
import { clip, plural } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Button } from "../kit/Button.tsx";
import { Card, Part } from "../kit/Card.tsx";
import { Difference } from "../kit/Difference.tsx";
import { Table } from "../kit/Table.tsx";
import { Verbatim } from "../kit/Text.tsx";
import { readableArgs, readableResult } from "../timeline/inspector/readable.ts";
import styles from "./Compare.module.css";

const PAGE_ROWS = 200;
const SAME_CHARS = 400;
const DIFFERENCES = { call: "other call", result: "other result", missing: "extra call" };

export function AlignedTimelines({
  alignment: { rows, firstDifference },
  names,
}: {
  alignment: Alignment;
  names: string[];
}) {
  const focus = firstDifference ?? rows.length - 1;
  const [from, setFrom] = useState(Math.max(0, focus - AROUND.before));
  const [to, setTo] = useState(focus + AROUND.after);
  const [open, setOpen] = useState(firstDifference);

  return (
    <Card title="Calls" aside="Choose a row to see how its calls and results differ">
      {from > 0 && (
        <Button onClick={() => setFrom(Math.max(0, from - PAGE_ROWS))}>
          Show the {plural(from, "earlier row")} with no difference
        </Button>
      )}
      <Table label="Aligned timelines" data-even>
        <thead>
          <tr>
            <th>Call</th>
            {names.map((name, place) => (
              <th key={place}>
                <b>{letterOf(place)}</b> {clip(name, 60)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(from, to).map((row, offset) => {
            const place = from + offset;
            const call = row.calls.find(Boolean)?.request.call;
            return (
              <Fragment key={place}>
                <tr
                  className={styles.row}
                  data-first={place === firstDifference}
                  onClick={() => call && setOpen(open === place ? undefined : place)}
                >
                  <th scope="row">
                    {call ? (
                      <button type="button" aria-expanded={open === place}>
                        {call}{" "}
                        {row.difference && (
                          <b>
                            {place === firstDifference ? "first difference" : DIFFERENCES[row.difference]}
                          </b>
                        )}
                      </button>
                    ) : (
                      "start"
                    )}
                  </th>
                  {row.cells.map((entries, column) => (
                    <td key={column}>
                      {entries.map((entry) => (
                        <Line key={entry.index} entry={entry} />
                      ))}
                    </td>
                  ))}
                </tr>
                {open === place && (
                  <tr>
                    <td colSpan={names.length + 1} className={styles.opened}>
                      <Versions
                        title="Call"
                        row={row}
                        of={({ request }) => `${request.tool}\n${readableArgs(request.args)}`}
                      />
                      <Versions
                        title="Result"
                        row={row}
                        of={({ result }) => readableResult(result?.text ?? "(not recorded)")}
                      />
                    </td>
                  </tr>
                )}
              </Fragment>
            );
          })}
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

/** The first run's text, against that of each run that differs from it. */
function Versions({ title, row, of }: { title: string; row: AlignedRow; of: (call: CallEntry) => string }) {
  const [first, ...others] = row.calls.flatMap((call, place) =>
    call ? { name: letterOf(place), text: of(call) } : [],
  );
  if (!first) return null;
  const differing = others.filter(({ text }) => text !== first.text);
  return (
    <Part
      title={
        differing.length > 0
          ? title
          : others.length > 0
            ? `${title}, the same`
            : `${title}, in ${first.name} only`
      }
    >
      {differing.map((other) => (
        <Difference key={other.name} before={first} after={other} />
      ))}
      {differing.length === 0 && <Verbatim>{clip(first.text, SAME_CHARS)}</Verbatim>}
    </Part>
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
