import { patienceFor } from "../../engine/patterns/stretch.ts";
import { isIdle, makesProgress, tracksOf, triesIn, type Move, type Story } from "./story.ts";

export type Some<Item> = [Item, ...Item[]];

/** Splits items into rows, wherever one does not follow on from the last. */
export function rowsOf<Item>(
  items: readonly Item[],
  followsOn: (last: Item, next: Item) => boolean,
): Some<Item>[] {
  const rows: Some<Item>[] = [];
  for (const item of items) {
    const last = rows.at(-1)?.at(-1);
    if (last !== undefined && followsOn(last, item)) rows.at(-1)?.push(item);
    else rows.push([item]);
  }
  return rows;
}

/** Calls that brought nothing and lie close together. Several kinds of loop differ only in what these calls are. */
export interface Stretch {
  idle: Some<Move>;
  /** The most tries that it makes with no new result between them. */
  longestDrySpell: number;
  /**
   * Whether `count` calls make a loop for a kind that needs `least`. It takes more in a browser, and fewer if a guard
   * stopped the run.
   */
  reaches(count: number, least: number): boolean;
}

/** A loop may find something new now and then. More new results in a row than this end the stretch. */
const MOST_STRAY_FINDS = 1;
/** More than this many calls in a row that are neither idle nor waiting also end the stretch. */
const LONGEST_GAP = 3;

export function idleStretchesOf(story: Story): Stretch[] {
  return tracksOf(story).flatMap((track) => {
    /**
     * A stretch is a list of dry spells: idle calls with no progress between them. A stray new result separates two
     * spells.
     */
    const stretches: Some<Some<Move>>[] = [];
    let open: Some<Some<Move>> | undefined;
    let [finds, gap] = [0, 0];
    for (const move of track) {
      if (isIdle(move)) {
        if (!open) stretches.push((open = [[move]]));
        else if (finds > 0) open.push([move]);
        else open.at(-1)?.push(move);
        [finds, gap] = [0, 0];
      } else if (move.seen?.gain !== "wait") {
        finds += Number(makesProgress(move));
        gap += 1;
        if (move.seen?.gain === "change" || finds > MOST_STRAY_FINDS || gap > LONGEST_GAP) open = undefined;
      }
    }
    return stretches.map(stretchOf);
  });
}

function stretchOf(spells: Some<Some<Move>>): Stretch {
  const idle = spells.flat() as Some<Move>;
  const patience = Math.max(...new Set(idle.map(({ seen }) => (seen ? patienceFor(seen) : 1))));
  // A guard that stops a loop early leaves little of it to see.
  const wasStopped = idle.some(({ isStop }) => isStop);
  return {
    idle,
    longestDrySpell: Math.max(...new Set(spells.map(triesIn))),
    reaches: (count, least) => count >= (wasStopped ? Math.min(2, least) : least * patience),
  };
}

/** Most of a stretch, with room for a stray call. */
export function isMostOf(some: readonly Move[], { idle }: Stretch): boolean {
  return some.length >= 0.7 * idle.length;
}
