import type { ReactNode } from "react";
import { Link } from "wouter";
import styles from "./Tabs.module.css";

interface Tab {
  label: ReactNode;
  href: string;
  isCurrent: boolean;
}

/** The views of one place. Each has an address. */
export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }) {
  return (
    <nav className={styles.tabs} aria-label={label}>
      {tabs.map(({ label: name, href, isCurrent }) => (
        <Link key={href} href={href} aria-current={isCurrent ? "page" : undefined}>
          {name}
        </Link>
      ))}
    </nav>
  );
}
