import type { ReactNode } from "react";
import styles from "./Lessons.module.css";

/** A part of a lesson that takes the place of the button which asked for it, and so takes its focus too. */
export function Arrival({ children }: { children: ReactNode }) {
  return (
    <div ref={takeFocus} tabIndex={-1} className={styles.arrival}>
      {children}
    </div>
  );
}

function takeFocus(element: HTMLElement | null): void {
  element?.focus();
}

export function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}
