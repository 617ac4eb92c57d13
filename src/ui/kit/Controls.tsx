import { useState, type ComponentProps, type ReactNode } from "react";
import { messageOf } from "../../run/words.ts";
import styles from "./Controls.module.css";
import { parseNumber } from "./parse-number.ts";

/** A native control's props, with `onChange` giving the value and not the event. */
type Valued<Tag extends "input" | "select" | "textarea", Value> = Omit<
  ComponentProps<Tag>,
  "value" | "onChange"
> & {
  value: Value;
  onChange: (value: Value) => void;
};

export function Field({
  label,
  problem,
  note,
  children,
}: {
  label: string;
  problem?: string | null;
  note?: string;
  children: ReactNode;
}) {
  return (
    <div>
      <label className={styles.field}>
        <span>{label}</span>
        {children}
      </label>
      <p className={styles.fieldProblem} data-note={!problem} aria-live="polite">
        {problem ?? note}
      </p>
    </div>
  );
}

export function Select<Value extends string>({
  onChange,
  quiet,
  ...props
}: Valued<"select", Value> & { quiet?: boolean }) {
  return (
    <span className={styles.select} data-quiet={quiet}>
      <select {...props} onChange={({ target }) => onChange(target.value as Value)} />
    </span>
  );
}

/** The options of a `Select`, from values to labels, or values that are their own labels. */
export function Options({ of }: { of: Record<string, string> | string[] }) {
  return (Array.isArray(of) ? of.map((value) => [value, value]) : Object.entries(of)).map(
    ([value, label]) => (
      <option key={value} value={value}>
        {label}
      </option>
    ),
  );
}

export function TextInput({ onChange, ...props }: Valued<"input", string>) {
  return (
    <input
      className={styles.input}
      spellCheck={false}
      {...props}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

export function TextArea({ onChange, ...props }: Valued<"textarea", string>) {
  return (
    <textarea
      className={styles.input}
      rows={3}
      {...props}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

interface NumberFieldProps extends Omit<ComponentProps<"input">, "value" | "onChange"> {
  label: string;
  value: number | string;
  /** It throws for a number that it cannot take. */
  onChange: (value: number) => void;
  parse?: (text: string) => number;
  /** Without this, the field may not be left empty. */
  onClear?: () => void;
}

/**
 * Takes its number on Enter or on leaving the field, since "50" on the way to "50,000" is a valid number too.
 * Text that is turned down stays in the field, with the reason.
 */
export function NumberField({
  label,
  value,
  onChange,
  onClear,
  parse = parseNumber,
  ...props
}: NumberFieldProps) {
  const [typed, setTyped] = useState<{ text: string; problem?: string } | null>(null);
  /** The last number that was typed with a comma, which some readers take for a decimal point. */
  const [grouped, setGrouped] = useState<number>();

  const [lastValue, setLastValue] = useState(value);
  if (value !== lastValue) {
    setLastValue(value);
    setTyped(null);
  }

  function take() {
    if (!typed) return;
    const { text } = typed;
    try {
      if (onClear && text.trim() === "") onClear();
      else onChange(parse(text));
      setGrouped(text.includes(",") ? parse(text) : undefined);
      setTyped(null);
    } catch (error) {
      setTyped({ text, problem: `${messageOf(error)}${value === "" ? "" : ` It is still ${value}.`}` });
    }
  }

  const note = !typed && grouped === Number(value) ? `Read as ${grouped}.` : undefined;
  return (
    <Field label={label} problem={typed?.problem} note={note}>
      <TextInput
        inputMode="decimal"
        {...props}
        value={typed?.text ?? String(value)}
        aria-invalid={Boolean(typed?.problem)}
        onChange={(text) => setTyped({ text })}
        onBlur={take}
        onKeyDown={({ key }) => key === "Enter" && take()}
      />
    </Field>
  );
}

export function Switch({ value, onChange, children, ...props }: Valued<"input", boolean>) {
  return (
    <label className={styles.switch}>
      <input
        type="checkbox"
        role="switch"
        aria-checked={value}
        checked={value}
        {...props}
        onChange={({ target }) => onChange(target.checked)}
      />
      {children}
    </label>
  );
}

/** A slider over a list of stops, so that it can span several orders of magnitude. */
export function Slider({
  stops,
  value,
  onChange,
  ...props
}: Valued<"input", number> & { stops: readonly number[] }) {
  const reached = stops.findIndex((stop) => stop >= value);
  const [position, max] = [reached < 0 ? stops.length - 1 : reached, stops.length - 1];
  return (
    <input
      type="range"
      className={styles.slider}
      style={{ backgroundSize: `${(100 * position) / max}% 4px, 100% 4px` }}
      max={max}
      value={position}
      {...props}
      onChange={({ target }) => onChange(stops[target.valueAsNumber] ?? value)}
    />
  );
}
