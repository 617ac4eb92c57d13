import type { Json } from "../../run/json.ts";
import { atif } from "./atif.ts";
import { FIT, type Format } from "./format.ts";
import { MESSAGE_FORMATS } from "./messages/formats.ts";
import { SPAN_FORMATS } from "./spans/formats.ts";

/** Other tools' formats. Their order decides nothing. */
export const FORMATS: Format[] = [atif, ...SPAN_FORMATS, ...MESSAGE_FORMATS];

/** The format that fits a record best. A tie goes to `current`, the format of the record before, and then by name. */
export function formatOf(record: Json, current?: Format, formats = FORMATS): Format | undefined {
  const scoreOf = (format: Format) =>
    format.recognises(record) ? (format.fit?.(record) ?? FIT.ownFields) : 0;
  // A long log is scored once, and not again for each of its lines.
  if (current && (scoreOf(current) >= FIT.ownFields || current.claims?.(record))) return current;
  const [best] = formats
    .map((format) => ({ format, score: scoreOf(format), isCurrent: Number(format === current) }))
    .filter(({ score }) => score > 0)
    .sort(
      (a, b) => b.score - a.score || b.isCurrent - a.isCurrent || (a.format.name < b.format.name ? -1 : 1),
    );
  return best?.format;
}
