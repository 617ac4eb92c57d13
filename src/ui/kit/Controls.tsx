import { useState, type ComponentProps, type ReactNode } from "react";
import { messageOf } from "../../trace/words.ts";
import styles from "./Controls.module.css";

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
  children,
}: {
  label: string;
  problem?: string | null;
  children: ReactNode;
}) {
  return (
    <div>
      <label className={styles.field}>
        <span>{label}</span>
        {children}
      </label>
      <p className={styles.fieldProblem} aria-live="polite">
        {problem}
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

/** A field whose `onChange` throws for text that it cannot take. That text stays in the field, with the reason. */
export function CheckedField({
  label,
  value,
  onChange,
  ...props
}: Valued<"input", string> & { label: string }) {
  const [typed, setTyped] = useState<{ text: string; problem: string | null } | null>(null);

  const [lastValue, setLastValue] = useState(value);
  if (value !== lastValue) {
    setLastValue(value);
    if (typed?.problem) setTyped(null);
  }

  function take(text: string) {
    try {
      onChange(text);
      setTyped({ text, problem: null });
    } catch (error) {
      setTyped({ text, problem: messageOf(error) });
    }
  }

  return (
    <Field label={label} problem={typed?.problem}>
      <TextInput
        {...props}
        value={typed?.text ?? value}
        aria-invalid={Boolean(typed?.problem)}
        onChange={take}
        onBlur={() => typed?.problem || setTyped(null)}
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
