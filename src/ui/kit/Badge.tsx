import type { ReactNode } from "react";
import type { Tone } from "../../analysis/describe.ts";
import styles from "./Badge.module.css";

export function Badge({ tone = "plain", children }: { tone?: Tone | "accent"; children: ReactNode }) {
  return (
    <span className={styles.badge} data-tone={tone}>
      {children}
    </span>
  );
}
