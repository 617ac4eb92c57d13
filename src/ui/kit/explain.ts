import { messageOf } from "../../run/words.ts";

const NO_STORAGE = "This browser allows Loopscope no storage, so nothing can be saved or listed.";

/** By the error's name, which survives the way out of a worker. The browser's own words are few or none. */
const STORAGE_FAULTS = {
  QuotaExceededError: "The browser's storage is full. To make room, export some runs and delete them.",
  MissingAPIError: NO_STORAGE,
  SecurityError: NO_STORAGE,
  VersionError: "A newer Loopscope has been opened in this browser. Reload the page.",
};

/** Words for a fault of the storage as a whole. Gives nothing for any other error. */
export function storageFaultOf(error: unknown): string | undefined {
  // Dexie wraps a fault in one of its own, and puts the name of the first in the message.
  return Object.entries(STORAGE_FAULTS).find(([name]) => String(error).includes(name))?.[1];
}

export function explain(error: unknown): string {
  return storageFaultOf(error) ?? messageOf(error);
}
