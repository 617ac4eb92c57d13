import { parse } from "csv-parse/browser/esm/sync";
import { InputError } from "../trace/input-error.ts";
import { messageOf } from "../trace/words.ts";

const VALUES = new Map([
  ...["true", "1", "1.0", "yes", "success", "succeeded", "pass"].map((word) => [word, true] as const),
  ...["false", "0", "0.0", "no", "failure", "failed", "fail"].map((word) => [word, false] as const),
]);

/** Reads a CSV with the columns `id` and `success`. A row with no value leaves its run as it was. */
export function parseLabels(text: string): Map<string, boolean> {
  const rows = rowsOf(text);
  const headerAt = rows.findIndex(({ record }) =>
    ["id", "success"].every((name) => lowerCased(record).includes(name)),
  );
  const header = lowerCased(rows[headerAt]?.record ?? []);
  if (headerAt < 0) throw new InputError('The labels need a header row with the columns "id" and "success".');

  const labels = new Map<string, boolean>();
  for (const { record, info } of rows.slice(headerAt + 1)) {
    const [id = "", word = ""] = [record[header.indexOf("id")], record[header.indexOf("success")]];
    if (word === "") continue;
    const success = VALUES.get(word.toLowerCase());
    if (success === undefined)
      throw new InputError(
        `Line ${info.lines} of the labels has "${word}" for success. Write true or false.`,
      );
    labels.set(id, success);
  }
  return labels;
}

function rowsOf(text: string) {
  try {
    const options = {
      delimiter: [",", ";", "\t"],
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      trim: true,
      info: true,
    };
    return parse(text, options) as unknown as { record: string[]; info: { lines: number } }[];
  } catch (error) {
    throw new InputError(`The labels are not valid CSV: ${messageOf(error)}`);
  }
}

function lowerCased(cells: string[]): string[] {
  return cells.map((cell) => cell.toLowerCase());
}
