import { useState } from "react";
import { parseLabels } from "../../formats/labels.ts";
import { plural } from "../../run/words.ts";
import type { RunRow } from "../../storage/run-row.ts";
import { Button } from "../kit/Button.tsx";
import { Field, Options, Select, TextInput } from "../kit/Controls.tsx";
import { FileButton } from "../kit/FileButton.tsx";
import { textOfFile } from "../kit/files.ts";
import { parseNumber } from "../kit/parse-number.ts";
import { Failure, Hint } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import { labelWithUndo } from "./undoable.ts";

/** Labels many runs at once, from a CSV or from a score that their traces hold. */
export function LabelsForm({ rows }: { rows: RunRow[] }) {
  const { act, error } = useAction();
  const [counts, setCounts] = useState<{ labelled: number; replaced: number }>();
  const { labelled, replaced } = counts ?? {};
  const [chosenScore, setScore] = useState("");
  const [least, setLeast] = useState("1");
  const scores = [...new Set(rows.flatMap(({ source }) => Object.keys(source?.scores ?? {})))];
  const score = scores.find((name) => name === chosenScore) ?? scores[0];

  async function label(labelOf: (row: RunRow) => boolean | undefined) {
    setCounts(await labelWithUndo(rows, labelOf));
  }

  async function fromFile(file: File) {
    await label(parseLabels(await textOfFile(file)));
  }

  async function fromScore(name: string) {
    const lowest = parseNumber(least);
    await label(({ source: { scores: own = {} } = {} }) =>
      Object.hasOwn(own, name) ? (own[name] ?? 0) >= lowest : undefined,
    );
  }

  return (
    <>
      <Hint>Tune needs to know which runs did their job. A CSV has the columns id and success.</Hint>
      <FileButton onFiles={([file]) => act(() => fromFile(file))}>Load labels</FileButton>
      {score !== undefined && (
        <>
          <Field label="Or use a score in the traces">
            <Select value={score} onChange={setScore}>
              <Options of={scores} />
            </Select>
          </Field>
          <Field label="A success scores at least">
            <TextInput inputMode="decimal" value={least} onChange={setLeast} />
          </Field>
          <Button onClick={() => act(() => fromScore(score))}>Label by score</Button>
        </>
      )}
      <Failure error={error} />
      <output aria-label="Labelled">
        {!error && labelled === 0 && "No id in that file is the id of a run that is listed here."}
        {!error && Boolean(labelled) && `Labelled ${labelled} of the ${plural(rows.length, "run")} listed.`}
        {!error && Boolean(replaced) && ` That replaced ${replaced} of your own labels.`}
      </output>
    </>
  );
}
