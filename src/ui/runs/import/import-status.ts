import type { Spending } from "../../../formats/export/loopscope.ts";
import type { PassedOver } from "../../../formats/import/trace-file.ts";
import type { Tally } from "./import-batch.ts";

export interface ImportStatus extends Tally {
  /** Of all the bytes, from 0 to 1. */
  share: number;
  /** The policies and own scenarios of a backup. */
  restored: number;
  /** The ids of the experiments that the files held. */
  experiments: string[];
  spending?: Spending;
  passedOver: PassedOver[];
}

export function emptyStatus(): ImportStatus {
  return {
    share: 0,
    added: 0,
    replaced: 0,
    labelled: 0,
    known: 0,
    collections: [],
    restored: 0,
    experiments: [],
    passedOver: [],
    problems: [],
  };
}

/** The collection that holds all the runs that were added or replaced, or `null` where they are in several. */
export function collectionOf({ collections: [only = null, ...others] }: ImportStatus): string | null {
  return others.length === 0 ? only : null;
}
