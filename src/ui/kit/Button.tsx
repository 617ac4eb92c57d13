import type { ComponentProps, MouseEvent } from "react";
import styles from "./Button.module.css";

interface ButtonProps extends ComponentProps<"button"> {
  look?: "plain" | "primary" | "quiet" | "icon" | "link" | "inline";
  /** Every click of a double click acts, as on the Step button. */
  isRepeatable?: boolean;
}

/**
 * A double click acts once. The browser counts clicks by position, so the second is ignored even if another button
 * has moved under the pointer.
 */
export function Button({ look = "plain", isRepeatable, onClick, ...props }: ButtonProps) {
  function click(event: MouseEvent<HTMLButtonElement>) {
    if (event.detail > 1 && !isRepeatable) event.preventDefault();
    else onClick?.(event);
  }
  return <button type="button" className={styles.button} data-look={look} onClick={click} {...props} />;
}
