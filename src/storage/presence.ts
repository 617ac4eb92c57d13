/** What can be known of the database without loading its code. */
export const DATABASE_NAME = "loopscope";

/** A first visit has none, and so has no need of Dexie yet. It throws where the browser allows no storage. */
export async function hasDatabase(): Promise<boolean> {
  return (await indexedDB.databases()).some(({ name }) => name === DATABASE_NAME);
}

/** Asks the browser not to clear the database when space runs short. It may refuse, and plain HTTP cannot ask. */
export async function askToPersist(): Promise<void> {
  await navigator.storage?.persist().catch(() => false);
}
