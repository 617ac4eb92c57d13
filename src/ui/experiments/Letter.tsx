import { letterOf } from "../../analysis/compare.ts";
import styles from "./Experiments.module.css";

export function Letter({ place }: { place: number }) {
  return <b className={styles.letter}>{letterOf(place)}</b>;
}
