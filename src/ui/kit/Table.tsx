import type { ComponentProps } from "react";
import styles from "./Table.module.css";

/** Cells with `data-figure` are set right. A table too wide for its card scrolls, by keyboard too. */
export function Table({ label, ...props }: ComponentProps<"table"> & { label: string }) {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- a box that scrolls must take focus
    <div className={styles.frame} tabIndex={0} role="group" aria-label={label}>
      <table className={styles.table} {...props} />
    </div>
  );
}
