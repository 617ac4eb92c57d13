import { useId } from "react";
import styles from "./Controls.module.css";

interface YesOrNoProps {
  question: string;
  answers: [yes: string, no: string];
  value: boolean | undefined;
  onChange: (value: boolean) => void;
}

/** A question that has no answer until a person gives one. */
export function YesOrNo({ question, answers, value, onChange }: YesOrNoProps) {
  const name = useId();
  return (
    <fieldset className={styles.answers}>
      <legend>{question}</legend>
      {[true, false].map((answer, place) => (
        <label key={place}>
          <input type="radio" name={name} checked={value === answer} onChange={() => onChange(answer)} />
          {answers[place]}
        </label>
      ))}
    </fieldset>
  );
}
