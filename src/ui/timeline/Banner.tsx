import type { ComponentProps, ReactNode } from "react";
import type { Tone } from "../../analysis/describe.ts";
import styles from "./Banner.module.css";

interface BannerProps extends ComponentProps<"div"> {
  tone: Tone | "accent";
  headline: string;
  badges?: ReactNode;
  action?: ReactNode;
}

/** A live region that says how a run stands. */
export function Banner({ tone, headline, badges, action, children, ...props }: BannerProps) {
  return (
    <div className={styles.banner} data-tone={tone}>
      <div className={styles.action}>{action}</div>
      <div role="status" className={styles.words} {...props}>
        <p className={styles.headline}>
          <strong>{headline}</strong> {badges}
        </p>
        {children}
      </div>
    </div>
  );
}
