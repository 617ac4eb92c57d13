import { diffWordsWithSpace, type Change } from "diff";
import { Verbatim } from "../../kit/Text.tsx";
import styles from "./Difference.module.css";

/** Texts that differ more than this are shown whole, since marking every word would say nothing. */
const MOST_EDITS = 300;

interface Version {
  call: number;
  text: string;
}

export function Difference({ before, after }: { before: Version; after: Version }) {
  const changes = diffWordsWithSpace(before.text, after.text, { maxEditLength: MOST_EDITS });
  return (
    <Verbatim>
      <Line call={before.call}>{changes?.filter(({ added }) => !added).map(marked) ?? before.text}</Line>
      <Line call={after.call}>{changes?.filter(({ removed }) => !removed).map(marked) ?? after.text}</Line>
    </Verbatim>
  );
}

function Line({ call, children }: { call: number; children: React.ReactNode }) {
  return (
    <span className={styles.line}>
      <span className={styles.call}>{call}</span>
      <span>{children}</span>
    </span>
  );
}

function marked({ value, added, removed }: Change, place: number) {
  if (added) return <ins key={place}>{value}</ins>;
  return removed ? <del key={place}>{value}</del> : value;
}
