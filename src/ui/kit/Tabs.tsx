import type { ReactNode } from "react";
import { Link } from "wouter";
import styles from "./Tabs.module.css";

interface Tab {
  label: ReactNode;
  href: string;
  isCurrent: boolean;
}

/** The views of one place. Each has an address, and `state` goes into its history entry. */
export function Tabs({ label, tabs, state }: { label: string; tabs: Tab[]; state?: unknown }) {
  return (
    <nav className={styles.tabs} aria-label={label}>
      {tabs.map(({ label: name, href, isCurrent }) => (
        <Link key={href} href={href} state={state} aria-current={isCurrent ? "page" : undefined}>
          {name}
        </Link>
      ))}
    </nav>
  );
}
