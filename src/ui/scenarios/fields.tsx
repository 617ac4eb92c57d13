/** The editor's fields. Each knows its path in the scenario, and shows the problem that is found there. */
import { X } from "lucide-react";
import { createContext, use, useState, type ReactNode } from "react";
import { startScenario, type OwnScenario } from "../../course/scenarios/own/own-scenario.ts";
import { insertInOwnScenario } from "../../storage/own-scenarios.ts";
import { Button } from "../kit/Button.tsx";
import { Field, TextArea, TextInput } from "../kit/Controls.tsx";
import { offerUndo } from "../kit/undo.ts";
import styles from "./fields.module.css";

/** The scenario that is being edited, and its problems by path. */
export const Edited = createContext<{
  scenario: OwnScenario;
  problems: ReadonlyMap<string, string>;
  showsAll: boolean;
}>({
  scenario: startScenario(),
  problems: new Map(),
  showsAll: false,
});

export function fieldId(path: string): string {
  return `field-${path}`;
}

export interface Editing<Value> {
  value: Value;
  onChange: (value: Value) => void;
}

interface TextFieldProps extends Editing<string> {
  path: string;
  label: string;
  placeholder?: string;
  form?: "line" | "prose" | "code";
  readOnly?: boolean;
}

export function TextField({ path, label, form = "line", ...props }: TextFieldProps) {
  // An empty field is no fault until the user has been in it.
  const [wasLeft, setLeft] = useState(false);
  const { problems, showsAll } = use(Edited);
  const problem = wasLeft || showsAll || props.value !== "" ? problems.get(path) : undefined;
  const Control = form === "line" ? TextInput : TextArea;
  return (
    <div data-form={form} className={styles.field}>
      <Field label={label} problem={problem}>
        <Control
          id={fieldId(path)}
          aria-invalid={problem !== undefined}
          onBlur={() => setLeft(true)}
          {...props}
        />
      </Field>
    </div>
  );
}

interface ListProps<Item> extends Editing<Item[]> {
  /** What one item is called. */
  noun: string;
  path: string;
  children: (item: Editing<Item>, place: number) => ReactNode;
}

/** A scenario that was made from a long run has thousands of replies. */
const FIRST_ITEMS = 10;

export function List<Item>({ noun, path, value: items, onChange, children }: ListProps<Item>) {
  const [shown, setShown] = useState(() => (items.length > 2 * FIRST_ITEMS ? FIRST_ITEMS : Infinity));
  const { scenario } = use(Edited);
  function remove(place: number) {
    onChange(items.toSpliced(place, 1));
    offerUndo({
      text: `Removed ${noun} ${place + 1}.`,
      undo: () => insertInOwnScenario(scenario, path, place),
    });
  }
  const fields = items.slice(0, shown).map((value, place) => (
    <fieldset key={place} className={styles.item} aria-label={`${noun} ${place + 1}`}>
      <div>{children({ value, onChange: (changed) => onChange(items.with(place, changed)) }, place)}</div>
      <Button
        look="quiet"
        aria-label={`Remove ${noun} ${place + 1}`}
        title="Remove"
        onClick={() => remove(place)}
      >
        <X size={15} />
      </Button>
    </fieldset>
  ));
  return (
    <>
      {fields}
      {items.length > shown && (
        <Button onClick={() => setShown(Infinity)}>Show {items.length - shown} more</Button>
      )}
    </>
  );
}

/** The props that edit one key of an object. */
export function bind<Whole, Key extends keyof Whole>(
  { value, onChange }: Editing<Whole>,
  key: Key,
): Editing<Whole[Key]> {
  return { value: value[key], onChange: (part) => onChange({ ...value, [key]: part }) };
}

export function Columns({ children }: { children: ReactNode }) {
  return <div className={styles.columns}>{children}</div>;
}
