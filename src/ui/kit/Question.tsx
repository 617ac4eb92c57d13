import { useId } from "react";
import styles from "./Controls.module.css";

interface QuestionProps<Value> {
  text: string;
  answers: [value: Value, words: string][];
  value: Value | undefined;
  onChange: (value: Value) => void;
}

/** A question that starts with no answer chosen. */
export function Question<Value>({ text, answers, value, onChange }: QuestionProps<Value>) {
  const name = useId();
  return (
    <fieldset className={styles.answers}>
      <legend>{text}</legend>
      {answers.map(([answer, words]) => (
        <label key={words}>
          <input type="radio" name={name} checked={value === answer} onChange={() => onChange(answer)} />
          {words}
        </label>
      ))}
    </fieldset>
  );
}
