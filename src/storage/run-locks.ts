/**
 * A tab holds a Web Lock for each run that it is writing. The browser frees it when the tab dies, so an
 * unfinished run with no lock was interrupted. Plain HTTP has no locks, and there only this tab's runs are known.
 */
import { db } from "./database.ts";

const PREFIX = "loopscope-run-";
const heldHere = new Set<string>();
const awaited = new Set<string>();

export function locks(): LockManager | undefined {
  return globalThis.navigator?.locks;
}

/** Gives the function that frees the lock. */
export function holdLock(name: string): () => void {
  let free = () => {};
  const freed = new Promise<void>((resolve) => (free = resolve));
  void locks()?.request(name, () => freed);
  return free;
}

export function lockRun(id: string): () => void {
  heldHere.add(id);
  const free = holdLock(PREFIX + id);
  return () => {
    heldHere.delete(id);
    free();
  };
}

export async function lockedRunIds(): Promise<Set<string>> {
  const { held = [] } = (await locks()?.query()) ?? {};
  const ids = held.flatMap(({ name, mode }) =>
    mode === "exclusive" && name?.startsWith(PREFIX) ? [name.slice(PREFIX.length)] : [],
  );
  for (const id of ids) if (!awaited.has(id)) void touchOnceFreed(id).catch(() => undefined);
  return new Set([...heldHere, ...ids]);
}

/** A tab that dies writes nothing. Writing its run's row back unchanged wakes the live queries that show it as running. */
async function touchOnceFreed(id: string): Promise<void> {
  awaited.add(id);
  await locks()?.request(PREFIX + id, { mode: "shared" }, () => awaited.delete(id));
  await db.runs.where({ id }).modify(({ status }) => status !== "ended");
}
