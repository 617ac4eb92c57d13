import type { ComponentProps } from "react";
import styles from "./Button.module.css";

interface ButtonProps extends ComponentProps<"button"> {
  look?: "plain" | "primary" | "quiet" | "link";
}

export function Button({ look = "plain", ...props }: ButtonProps) {
  return <button type="button" className={styles.button} data-look={look} {...props} />;
}
