import { Button } from "./Button.tsx";
import styles from "./Progress.module.css";
import { Hint } from "./Text.tsx";

/** Long work: how far it has come, and a way out. */
export function Progress({ label, share, onCancel }: { label: string; share: number; onCancel: () => void }) {
  return (
    <div className={styles.progress}>
      <progress aria-label="Progress" value={share} />
      <Button onClick={onCancel}>Cancel</Button>
      <Hint>{label}</Hint>
    </div>
  );
}
