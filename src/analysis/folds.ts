import { isIdle, isReflection, type Entry } from "./entries.ts";

export interface Fold {
  type: "fold";
  index: number;
  entries: Entry[];
}

/** Enough of a long repeat stays in view to show how it begins and how it ends. */
const SHOWN = { before: 4, after: 1 };
const FEWEST_FOLDED = 5;

/** Folds each long stretch of repeats into one row, except the folds whose `index` is in `open`. */
export function foldRepeats(entries: readonly Entry[], open: ReadonlySet<number>): (Entry | Fold)[] {
  return stretchesOf(entries).flatMap((stretch): (Entry | Fold)[] => {
    const middle = stretch.slice(SHOWN.before, -SHOWN.after);
    const index = middle[0]?.index;
    if (index === undefined || middle.length < FEWEST_FOLDED || open.has(index)) return stretch;
    return [
      ...stretch.slice(0, SHOWN.before),
      { type: "fold", index, entries: middle },
      ...stretch.slice(-SHOWN.after),
    ];
  });
}

/** Each stretch is a row of repeats with the reflections and handoffs among them, or one other entry. */
function stretchesOf(entries: readonly Entry[]): Entry[][] {
  const stretches: Entry[][] = [];
  let repeats: Entry[] | undefined;
  for (const entry of entries) {
    const isRepeat = entry.type === "call" && (isIdle(entry) || entry.seen?.gain === "wait");
    if (repeats && (isRepeat || isAside(entry))) {
      repeats.push(entry);
    } else {
      repeats = isRepeat ? [entry] : undefined;
      stretches.push(repeats ?? [entry]);
    }
  }
  return stretches;
}

function isAside(entry: Entry): boolean {
  return entry.type === "note" ? entry.event.type === "leg-started" : isReflection(entry);
}
