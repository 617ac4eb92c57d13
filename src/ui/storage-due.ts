import { create } from "zustand";
import { OPENING_HASH } from "./routing.ts";

const opensPlayground = /^(#\/?)?$|^#\/playground\b/.test(OPENING_HASH) && !/\brun=|=own-/.test(OPENING_HASH);

/** The database's code is an eighth of the app's. Someone who has stored nothing, and is only looking, does not fetch it. */
export const useIsStorageDue = create(() => !opensPlayground);

export function awaitNeedForStorage(): void {
  const need = () => useIsStorageDue.setState(true);
  for (const type of ["pointerdown", "keydown", "click", "hashchange"])
    addEventListener(type, need, { once: true, capture: true });
  // Where storage is denied, opening the database is what says so.
  void (async () => (await indexedDB.databases()).length > 0 && need())().catch(need);
}
