/** Asks the browser not to clear the database when space runs short. It may refuse, and plain HTTP cannot ask. */
export async function askToPersist(): Promise<void> {
  await navigator.storage?.persist().catch(() => false);
}
