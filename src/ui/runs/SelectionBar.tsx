import { useId, useState } from "react";
import { MOST_COMPARED } from "../../analysis/compare.ts";
import { titleOf } from "../../run/title.ts";
import { plural } from "../../run/words.ts";
import type { RunRow } from "../../storage/run-row.ts";
import { ExportButton } from "../export/ExportButton.tsx";
import { Button } from "../kit/Button.tsx";
import { Field, TextInput } from "../kit/Controls.tsx";
import { DialogButton } from "../kit/Dialog.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Hint } from "../kit/Text.tsx";
import type { Act } from "../kit/use-action.ts";
import { comparePath, navigate } from "../routing.ts";
import styles from "./Runs.module.css";
import { editWithUndo } from "./undoable.ts";

interface SelectionBarProps {
  rows: RunRow[];
  /** How many of them the search or a filter hides. */
  hidden: number;
  collections: string[];
  onClear: () => void;
  act: Act;
  onDelete: () => void;
}

export function SelectionBar({ rows, hidden, collections, act, onClear, onDelete }: SelectionBarProps) {
  const ids = rows.map(({ id }) => id);
  const mark = (to: boolean | undefined) => act(() => editWithUndo(rows, "label", to));
  const [first] = rows;
  if (!first) return null;
  return (
    <div className={styles.selection} role="group" aria-label="Selected runs">
      <Cluster>
        <b>{plural(rows.length, "run")}</b>
        {hidden > 0 && <Hint>{hidden} not in this search</Hint>}
        <Button
          look="primary"
          disabled={rows.length < 2 || rows.length > MOST_COMPARED}
          title={`Compare 2 to ${MOST_COMPARED} runs`}
          onClick={() => navigate(comparePath(ids))}
        >
          Compare
        </Button>
        <Button onClick={() => mark(true)}>Succeeded</Button>
        <Button onClick={() => mark(false)}>Failed</Button>
        {rows.some(({ label }) => label !== undefined) && (
          <Button onClick={() => mark(undefined)}>Clear my label</Button>
        )}
        {rows.length === 1 && (
          <NameButton
            label="Rename"
            field="Name"
            start={titleOf(first)}
            onName={(title) => title && act(() => editWithUndo(rows, "title", title))}
          />
        )}
        <NameButton
          label="Move"
          field="Collection, or empty for none"
          start={first.collection ?? ""}
          suggestions={collections}
          onName={(name) => act(() => editWithUndo(rows, "collection", name || undefined))}
        />
        <ExportButton runs={ids} fileName="loopscope-runs" />
        <Button onClick={onDelete}>Delete</Button>
        <Button look="link" onClick={onClear}>
          Untick all
        </Button>
      </Cluster>
    </div>
  );
}

interface NameButtonProps {
  label: string;
  field: string;
  start: string;
  suggestions?: string[];
  onName: (name: string) => void;
}

function NameButton(props: NameButtonProps) {
  return (
    <DialogButton dialogTitle={props.label} content={(close) => <NameForm {...props} onDone={close} />}>
      {props.label}…
    </DialogButton>
  );
}

function NameForm({
  label,
  field,
  start,
  suggestions = [],
  onName,
  onDone,
}: NameButtonProps & { onDone: () => void }) {
  const [name, setName] = useState(start);
  const list = useId();
  function submit() {
    onName(name.trim());
    onDone();
  }
  return (
    <>
      <Field label={field}>
        <TextInput
          ref={(input) => input?.setAttribute("autofocus", "")}
          list={list}
          value={name}
          onChange={setName}
          onKeyDown={({ key }) => key === "Enter" && submit()}
        />
      </Field>
      <datalist id={list}>
        {suggestions.map((suggestion) => (
          <option key={suggestion}>{suggestion}</option>
        ))}
      </datalist>
      <Cluster>
        <Button look="primary" onClick={submit}>
          {label}
        </Button>
      </Cluster>
    </>
  );
}
