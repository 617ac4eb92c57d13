import { parse, type Options } from "csv-parse/browser/esm/sync";
import { InputError } from "../run/input-error.ts";
import type { RunHeader } from "../run/run.ts";
import { clip, messageOf } from "../run/words.ts";
import { oneLine } from "./export/summary.ts";

const VALUES = new Map([
  ...["true", "1", "1.0", "yes", "success", "succeeded", "pass"].map((word) => [word, true] as const),
  ...["false", "0", "0.0", "no", "failure", "failed", "fail"].map((word) => [word, false] as const),
]);

const DELIMITERS = [",", ";", "\t"];

/** Ask once for each run. It throws where the file is ambiguous, so ask for all runs before labelling any. */
export type LabelOf = (run: Pick<RunHeader, "id" | "source">) => boolean | undefined;

interface Label {
  line: number;
  id: string;
  /** Empty where the row names none. */
  file: string;
  success: boolean | undefined;
}

/**
 * Reads a CSV with the columns `id` and `success`. A row with no value leaves its run as it was. A `file` column,
 * as in Loopscope's own CSV, tells apart runs that share an id.
 */
export function parseLabels(text: string): LabelOf {
  const byId = new Map<string, Label[]>();
  for (const label of labelsIn(text))
    (byId.get(label.id) ?? byId.set(label.id, []).get(label.id))?.push(label);
  const uses = new Map<Label, number>();

  return ({ id, source }) => {
    const withId = byId.get(plain(source?.id ?? id)) ?? byId.get(id) ?? [];
    const labels = closestTo(plain(source?.file ?? ""), withId);
    const [first] = labels;
    if (!first) return undefined;
    const other = labels.find(({ success }) => success !== first.success);
    if (other)
      throw new InputError(
        `Lines ${first.line} and ${other.line} of the labels disagree about "${clip(first.id, 80)}". ` +
          `Keep one of them, or tell them apart with a "file" column.`,
      );
    // A row that names a file is about one run. It must not spread to another that shares the id.
    const count = (uses.get(first) ?? 0) + 1;
    uses.set(first, count);
    if (first.file && first.success !== undefined && count > labels.length)
      throw new InputError(
        `Line ${first.line} of the labels fits more than one run with the id "${clip(first.id, 80)}". ` +
          `Give each of those runs a row.`,
      );
    return first.success;
  };
}

/** The app and the commands reach one file by different paths, so `week/a.json` also fits `traces/week/a.json`. */
function closestTo(file: string, labels: Label[]): Label[] {
  const exact = labels.filter((label) => label.file === file);
  const near = labels.filter((label) => file.endsWith(`/${label.file}`) || label.file.endsWith(`/${file}`));
  return [exact, near].find((some) => some.length > 0) ?? labels;
}

/**
 * Normalises a cell for matching. Loopscope's CSV puts text on one line and an apostrophe before a formula, and
 * Unicode has two spellings of é.
 */
function plain(cell: string): string {
  return oneLine(cell)
    .normalize()
    .replace(/^'(?=[=+@-])/, "");
}

function labelsIn(text: string): Label[] {
  const rows = rowsOf(text, { delimiter: delimiterOf(text) });
  const headerAt = rows.findIndex(isHeader);
  const header = lowerCased(rows[headerAt]?.record ?? []);
  const twice = ["id", "success"].find((name) => header.indexOf(name) !== header.lastIndexOf(name));
  if (twice) throw new InputError(`The labels have two columns named "${twice}". Remove one.`);

  return rows.slice(headerAt + 1).flatMap(({ record, info: { lines: line } }) => {
    if (!linesUp(record, header))
      throw new InputError(
        `Line ${line} of the labels does not line up with the header's ${header.length} columns. ` +
          `Use the header's separator, and put quotes around a cell that holds it.`,
      );
    const cell = (name: string) => record[header.indexOf(name)] ?? "";
    const word = cell("success");
    const success = VALUES.get(word.toLowerCase());
    if (word !== "" && success === undefined)
      throw new InputError(`Line ${line} of the labels has "${word}" for success. Write true or false.`);
    const file = plain(cell("file"));
    // A row with a file and no value is kept, so that this run does not take the label of another run with the same
    // id.
    return word === "" && file === "" ? [] : [{ line, id: plain(cell("id")), file, success }];
  });
}

/** A stray separator, as in the score `0,1`, moves later cells to the right. One in a note at the end moves nothing. */
function linesUp(record: string[], header: string[]): boolean {
  const needed = Math.max(header.indexOf("id"), header.indexOf("success")) + 1;
  if (record.length < needed) return !DELIMITERS.some((delimiter) => record[0]?.includes(delimiter));
  if (record.length <= header.length) return true;
  return needed === 2 && (header.length > 2 || record.slice(2).every((cell) => cell === ""));
}

/** The header decides, so that a comma in a semicolon file is only text. */
function delimiterOf(text: string): string {
  const lenient = { relax_quotes: true, skip_records_with_error: true };
  const [delimiter, another] = DELIMITERS.filter((one) =>
    rowsOf(text, { delimiter: one, ...lenient }).some(isHeader),
  );
  if (!delimiter) throw new InputError('The labels need a header row with the columns "id" and "success".');
  if (another) throw new InputError("The labels have headers with different separators. Use one throughout.");
  return delimiter;
}

interface Row {
  record: string[];
  info: { lines: number };
}

function isHeader({ record }: Row): boolean {
  return ["id", "success"].every((name) => lowerCased(record).includes(name));
}

function rowsOf(text: string, options: Options): Row[] {
  try {
    const layout = {
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      trim: true,
      info: true,
    };
    return parse(text, { ...layout, ...options }) as unknown as Row[];
  } catch (error) {
    throw new InputError(`The labels are not valid CSV: ${messageOf(error)}`);
  }
}

function lowerCased(cells: string[]): string[] {
  return cells.map((cell) => cell.toLowerCase());
}
