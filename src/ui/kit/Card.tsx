import { clsx } from "clsx";
import type { ReactNode } from "react";
import styles from "./Card.module.css";

interface CardProps {
  title: string;
  /** The region's name, where the title changes. */
  label?: string;
  /** Shown at the right of the title. */
  aside?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Card({ title, label = title, aside, className, children }: CardProps) {
  return (
    <section className={clsx(styles.card, className)} aria-label={label}>
      <header className={styles.header}>
        <h2 className={styles.title}>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** A titled part of a card. */
export function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className={styles.part}>
      <h3 className={styles.title}>{title}</h3>
      {children}
    </div>
  );
}
