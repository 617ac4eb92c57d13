import type { Json } from "../../run/json.ts";
import type { Problem } from "./problem.ts";
import type { Trace } from "./trace.ts";
import type { Unread } from "./unread.ts";

/** Scores for the evidence that a record is in a format, from the weakest to the strongest. */
export const FIT = {
  /** It could be one message of any provider. */
  message: 1,
  /** It holds a list of such messages. */
  conversation: 2,
  /** It holds a conversation and the response to it. */
  exchange: 3,
  /** It has fields that only this format has. */
  ownFields: 4,
  /** It names the format. */
  named: 5,
};

/**
 * A trace format. A file is read as a series of records: its top-level JSON values. An array that no format
 * recognises as a whole is taken apart, and each item is a record.
 */
export interface Format {
  name: string;
  /** By content alone. Only the records that it recognises or claims reach its reader. */
  recognises(record: Json): boolean;
  /** Records that are its own only after one that it recognises, since they say too little by themselves. */
  claims?(record: Json): boolean;
  /** Scores a record that it recognises, and the highest score wins. `FIT.ownFields` unless given. */
  fit?(record: Json): number;
  /** Its files hold other kinds of record too, which are passed over without a warning. */
  hasOtherRecords?: boolean;
  /** One run may be spread over several files, so one reader serves a whole import and not one file. */
  spansFiles?: boolean;
  /** A later record of a file may hold the same run, further on. See `snapshots.ts`. */
  hasSnapshots?: boolean;
  createReader(): FormatReader;
}

export interface FormatReader {
  /**
   * Gives the runs that this record completes, and what it did not understand that belongs to no run.
   * An `InputError` is reported, and costs only this record.
   */
  read(record: Json, file: string): (Trace | Unread)[];
  /** Gives the runs that were still open at the end, and a problem for each that cannot be put together. */
  finish(): (Trace | Problem | (Unread & { file: string }))[];
}

/** For a format in which one record is one whole run. */
export function recordByRecord(read: (record: Json, file: string) => Trace): () => FormatReader {
  return () => ({ read: (record, file) => [read(record, file)], finish: () => [] });
}
