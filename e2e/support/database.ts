/** The page's IndexedDB, reached without the app's code. */

/** Gives `{ version, stores: { name: { keyPath, indexes, rows } } }`. */
export function dumpDatabase(page) {
  return page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const db = await done(indexedDB.open("loopscope"));
    const stores = {};
    for (const name of db.objectStoreNames) {
      const store = db.transaction(name).objectStore(name);
      const indexes = [...store.indexNames].map((index) => [index, store.index(index).keyPath]);
      stores[name] = { keyPath: store.keyPath, indexes, rows: await done(store.getAll()) };
    }
    db.close();
    return { version: db.version, stores };
  });
}

/** Writes a dump over what is stored, and then leaves the page at an address where the app is not running. */
export async function restoreDatabase(page, dump) {
  await page.goto("/icon.svg");
  await page.evaluate(async ({ version, stores }) => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    await done(indexedDB.deleteDatabase("loopscope"));
    const opening = indexedDB.open("loopscope", version);
    opening.onupgradeneeded = () => {
      for (const [name, { keyPath, indexes, rows }] of Object.entries(stores)) {
        const store = opening.result.createObjectStore(name, { keyPath });
        for (const index of indexes) store.createIndex(...index);
        for (const row of rows) store.put(row);
      }
    };
    (await done(opening)).close();
  }, dump);
}
