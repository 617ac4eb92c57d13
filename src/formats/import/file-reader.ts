import { InputError } from "../../run/input-error.ts";
import { isObject, type Json } from "../../run/json.ts";
import type { Run } from "../../run/run.ts";
import { clip, messageOf, plural } from "../../run/words.ts";
import { LOOPSCOPE_FORMAT, type Restored } from "../export/loopscope.ts";
import { isJournalLine } from "../journal.ts";
import type { Format, FormatReader } from "./format.ts";
import { formatOf, FORMATS } from "./formats.ts";
import { JournalReader } from "./journal-reader.ts";
import { isCutShort, type Piece } from "./json-splitter.ts";
import { parseLoopscopeFile } from "./loopscope-file.ts";
import type { Problem } from "./problem.ts";
import { Snapshots } from "./snapshots.ts";
import type { PassedOver } from "./trace-file.ts";
import type { Trace } from "./trace.ts";
import type { Unread } from "./unread.ts";

export type Found =
  | { trace: Trace; format: string }
  | { run: Run; file: string }
  | { saved: Restored }
  | { unread: Unread; file: string }
  | { passedOver: PassedOver }
  | { problem: Problem };

/** A file that shows no known record among this many is not read to its end. */
const MOST_UNKNOWN = 1000;
const MOST_PROBLEMS = 10;

export const FORMAT_NAMES = ["Loopscope", ...FORMATS.map(({ name }) => name)];

/** Hands each record of one file to the format that recognises it. */
export class FileReader {
  readonly #file: string;
  /** The readers of the formats whose runs span files. */
  readonly #shared: Map<Format, FormatReader>;
  readonly #own = new Map<Format, FormatReader>();
  readonly #journal = new JournalReader();
  readonly #snapshots = new Snapshots();
  readonly #problems: string[] = [];
  #problemCount = 0;
  #format: Format | undefined;
  #refusal: string | undefined;
  #known = 0;
  #unknown = { count: 0, line: 0, what: "" };

  constructor(file: string, shared: Map<Format, FormatReader>) {
    this.#file = file;
    this.#shared = shared;
  }

  /** The file could be read, and none of its records is in a known format. */
  get holdsNoTrace(): boolean {
    return this.#known === 0 && this.#refusal === undefined;
  }

  /** True after many records of which none is in a known format. */
  get isHopeless(): boolean {
    return this.#known === 0 && this.#unknown.count + this.#problemCount > MOST_UNKNOWN;
  }

  *take(piece: Piece): Generator<Found> {
    if ("problem" in piece) {
      // A journal's last line is torn where its writer was killed, and no finished step is in it.
      if (this.#journal.isEmpty || !isCutShort(piece.problem)) this.#report(piece.problem);
      return;
    }
    const { value, line } = piece;
    try {
      if (isObject(value) && value.format === LOOPSCOPE_FORMAT.format) return yield* this.#ownFile(value);
      if (isJournalLine(value)) return this.#journalLine(value);
      const format = formatOf(value, this.#format);
      if (format) yield* this.#read(format, value);
      else if (Array.isArray(value) && value.some(isObject))
        for (const item of value) yield* this.take({ value: item, line });
      else if ((this.#unknown.count += 1) === 1)
        Object.assign(this.#unknown, { line, what: describeRecord(value) });
    } catch (error) {
      this.#report(`${line > 1 ? `Line ${line}: ` : ""}${messageOf(error)}`);
    }
  }

  #report(problem: string): void {
    if ((this.#problemCount += 1) <= MOST_PROBLEMS) this.#problems.push(problem);
  }

  /** Reading had to stop. What was read before still counts. */
  refuse(reason: string): void {
    this.#refusal = reason;
  }

  *finish(): Generator<Found> {
    yield* this.#snapshots.finish();
    yield* this.#journal.finish(this.#file);
    yield* finishReaders(this.#own, this.#file);
    for (const message of this.#messages()) yield { problem: { file: this.#file, message } };
  }

  *#ownFile(value: Json): Generator<Found> {
    this.#known += 1;
    const { runs, ...saved } = parseLoopscopeFile(value);
    if (Object.values(saved).flat().length > 0) yield { saved };
    else if (runs.length === 0)
      throw new InputError("This Loopscope file holds no runs, policies or scenarios.");
    for (const run of runs) yield { run, file: this.#file };
  }

  #journalLine(value: Json): void {
    this.#known += 1;
    this.#journal.read(value);
  }

  *#read(format: Format, record: Json): Generator<Found> {
    this.#format = format;
    this.#known += 1;
    const readers = format.spansFiles ? this.#shared : this.#own;
    const reader = readers.get(format) ?? format.createReader();
    readers.set(format, reader);
    for (const one of reader.read(record, this.#file)) {
      if (!("moves" in one)) yield { unread: one, file: this.#file };
      else if (format.hasSnapshots) yield* this.#snapshots.add({ trace: one, format: format.name });
      else yield* [...this.#snapshots.finish(), { trace: one, format: format.name }];
    }
  }

  #messages(): string[] {
    const { count, line, what } = this.#unknown;
    const refusal = this.#refusal === undefined ? [] : [this.#refusal];
    if (this.#known === 0) {
      if (refusal.length > 0) return refusal;
      const found =
        count > 0
          ? `It holds ${what}, which is no known trace format.`
          : (this.#problems[0] ?? "The file is empty.");
      return [`${found} Loopscope reads JSON and JSON Lines from: ${FORMAT_NAMES.join(", ")}.`];
    }
    const more = this.#problemCount - this.#problems.length;
    return [
      ...refusal,
      ...this.#problems,
      ...(more > 0 ? [`${plural(more, "more part")} of the file could not be read.`] : []),
      ...(count > 0 && !this.#format?.hasOtherRecords
        ? [`Passed over ${plural(count, "record")} in no known format, the first on line ${line}: ${what}.`]
        : []),
    ];
  }
}

export function* finishReaders(readers: Map<Format, FormatReader>, file: string): Generator<Found> {
  for (const [{ name: format }, reader] of readers) {
    try {
      for (const one of reader.finish()) {
        if ("moves" in one) yield { trace: one, format };
        else yield "unit" in one ? { unread: one, file: one.file } : { problem: one };
      }
    } catch (error) {
      yield { problem: { file, message: messageOf(error) } };
    }
  }
}

function describeRecord(value: Json): string {
  if (!isObject(value))
    return Array.isArray(value) ? `a list of ${plural(value.length, "plain value")}` : "a plain value";
  const keys = Object.keys(value);
  return keys.length > 0
    ? `an object with the keys ${clip(keys.slice(0, 8).join(", "), 120)}`
    : "an empty object";
}
