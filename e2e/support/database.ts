/** The page's IndexedDB, reached without the app's code. */

/** Gives `{ version, stores: { name: { keyPath, indexes, rows } } }`. A store with no `keyPath` also has `keys`. */
export function dumpDatabase(page, database = "loopscope") {
  return page.evaluate(async (database) => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const db = await done(indexedDB.open(database));
    const stores = {};
    for (const name of db.objectStoreNames) {
      const store = db.transaction(name).objectStore(name);
      const indexes = [...store.indexNames].map((index) => [index, store.index(index).keyPath]);
      stores[name] = { keyPath: store.keyPath, indexes, rows: await done(store.getAll()) };
      if (store.keyPath === null) stores[name].keys = await done(store.getAllKeys());
    }
    db.close();
    return { version: db.version, stores };
  }, database);
}

/** It leaves the page at an address where the app is not running. */
export async function deleteDatabase(page, database) {
  await page.goto("/icon.svg");
  await page.evaluate(
    (name) => new Promise((resolve) => (indexedDB.deleteDatabase(name).onsuccess = () => resolve())),
    database,
  );
}

/** Writes a dump over what is stored, and then leaves the page at an address where the app is not running. */
export async function restoreDatabase(page, dump, database = "loopscope") {
  await deleteDatabase(page, database);
  await page.evaluate(
    async ({ database, version, stores }) => {
      const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const opening = indexedDB.open(database, version);
      opening.onupgradeneeded = () => {
        for (const [name, { keyPath, indexes, rows, keys }] of Object.entries(stores)) {
          const store = opening.result.createObjectStore(name, { keyPath });
          for (const index of indexes) store.createIndex(...index);
          for (const [place, row] of rows.entries()) store.put(row, keys?.[place]);
        }
      };
      (await done(opening)).close();
    },
    { ...dump, database },
  );
}
