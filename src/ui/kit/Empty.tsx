import type { ReactNode } from "react";
import styles from "./Empty.module.css";

/** An empty state. Its children offer the next action. */
export function Empty({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className={styles.empty}>
      <p className={styles.title}>{title}</p>
      {children}
    </div>
  );
}
