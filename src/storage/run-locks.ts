/**
 * A tab holds a Web Lock for each run that it is writing. The browser frees it when the tab dies, so an
 * unfinished run with no lock was interrupted. Plain HTTP has no locks, and there only this tab's runs are known.
 */
const PREFIX = "loopscope-run-";
const heldHere = new Set<string>();

function locks(): LockManager | undefined {
  return globalThis.navigator?.locks;
}

/** Gives the function that frees the lock. */
export function lockRun(id: string): () => void {
  heldHere.add(id);
  let free = () => {};
  const freed = new Promise<void>((resolve) => (free = resolve));
  void locks()?.request(PREFIX + id, () => freed);
  return () => {
    heldHere.delete(id);
    free();
  };
}

export async function lockedRunIds(): Promise<Set<string>> {
  const { held = [] } = (await locks()?.query()) ?? {};
  return new Set([...heldHere, ...held.map(({ name = "" }) => name.slice(PREFIX.length))]);
}
