import { diffWordsWithSpace, type Change } from "diff";
import { sharedChars } from "../../run/words.ts";
import styles from "./Difference.module.css";
import { Verbatim } from "./Text.tsx";

/** Beyond this many edits, marking every word would say nothing. */
const MOST_EDITS = 300;
/** Of a long stretch, this much is shown at each end. */
const EDGE_CHARS = 160;

interface Version {
  name: string;
  text: string;
}

export function Difference({ before, after }: { before: Version; after: Version }) {
  const changes = changesBetween(before.text, after.text);
  return (
    <Verbatim>
      <Line name={before.name} changes={changes.filter(({ added }) => !added)} />
      <Line name={after.name} changes={changes.filter(({ removed }) => !removed)} />
    </Verbatim>
  );
}

type Stretch = Pick<Change, "value"> & Partial<Change>;

function changesBetween(before: string, after: string): Stretch[] {
  const shared = sharedChars(before, after);
  return (
    diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS }) ?? [
      { value: before.slice(0, shared) },
      { value: before.slice(shared), removed: true },
      { value: after.slice(shared), added: true },
    ]
  );
}

function Line({ name, changes }: { name: string; changes: Stretch[] }) {
  return (
    <span className={styles.line}>
      <span className={styles.name}>{name}</span>
      <span>{changes.map(marked)}</span>
    </span>
  );
}

function marked({ value, added, removed }: Stretch, place: number) {
  const text =
    value.length > 3 * EDGE_CHARS ? `${value.slice(0, EDGE_CHARS)} […] ${value.slice(-EDGE_CHARS)}` : value;
  if (added) return <ins key={place}>{text}</ins>;
  return removed ? <del key={place}>{text}</del> : text;
}
