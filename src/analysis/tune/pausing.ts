/** Long work calls this often and awaits the result. It yields to other tasks, and throws if the work was cancelled. */
export type Pause = () => Promise<undefined> | undefined;

export const NO_PAUSE: Pause = () => undefined;

/** `pause` reads the clock, which takes longer than the work on a short run, so it is not called for every item. */
const ITEMS_AT_A_TIME = 16;

export async function mapPausing<Item, Result>(
  items: readonly Item[],
  pause: Pause,
  work: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    if (results.length % ITEMS_AT_A_TIME === 0) await pause();
    results.push(work(item));
  }
  return results;
}
