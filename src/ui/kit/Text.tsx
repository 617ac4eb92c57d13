import type { ReactNode } from "react";
import type { Tone } from "../../analysis/describe.ts";
import { explain } from "./explain.ts";
import styles from "./Text.module.css";

export function Hint({ children }: { children: ReactNode }) {
  return <p className={styles.hint}>{children}</p>;
}

/** Text from a model, a tool or a file, shown as it is. */
export function Verbatim({ children }: { children: ReactNode }) {
  return <pre className={styles.verbatim}>{children}</pre>;
}

export function Quote({ tone = "plain", children }: { tone?: Tone; children: ReactNode }) {
  return (
    <blockquote className={styles.quote} data-tone={tone}>
      {children}
    </blockquote>
  );
}

/** Something went wrong, said where the person is looking. */
export function Problem({ children }: { children: ReactNode }) {
  return (
    <div role="alert" className={styles.problem} data-tone="stop">
      {children}
    </div>
  );
}

export function Failure({ error }: { error: Error | null | undefined }) {
  return error && <Problem>{explain(error)}</Problem>;
}

/** Pairs of name and value. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className={styles.facts}>
      {Object.entries(facts).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
