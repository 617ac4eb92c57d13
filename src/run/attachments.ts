/** A screenshot is megabytes of base64, which no guard or person can read. A run keeps only a mark of it. */
import { quickHashOf } from "./quick-hash.ts";

const SHORTEST_CHARS = 256;
const CHAR = String.raw`[\w+/=-]`;
const LINE_START = String.raw`[\w+/-]{60}`;
/** A file may be wrapped in lines. */
const FILE_END = String.raw`(?!${CHAR}|(?:\\+[rn]|[\r\n]){1,2}${LINE_START})(?<=${CHAR})`;
/** What shows base64 to be a file: a data URL, a field's name, or the first bytes of a PNG, JPEG, GIF, WebP, WAV or PDF. */
const LEADS = [
  ";base64,",
  String.raw`["'](?:data|bytes|blob|image|file_data|screenshot|\w{0,12}(?:[bB]ase64|b64)\w{0,12})\\*["']: ?\\*["']`,
  String.raw`(?<![\w+/])(?=iVBORw0KGgo|/9j/|R0lGOD|UklGR|JVBER)`,
];
/** It looks for the file's end, since taking it line by line overflows on a large one. See `long-stretches.ts`. */
const ENCODED = new RegExp(`(${LEADS.join("|")})(${LINE_START}[^]*?${FILE_END})`, "g");

export const ATTACHMENT_MARK = /\[attachment \w+ was left out here\]/g;

/** Equal files get equal marks, so the guards can still tell whether a screen has changed. */
export function withoutAttachments(text: string): string {
  if (text.length < SHORTEST_CHARS) return text;
  return text.replace(ENCODED, (_, lead: string, file: string) => lead + asAttachment(file));
}

/** The mark of an encoded file. A short one stays as it is. */
export function asAttachment(file: string): string {
  if (file.length < SHORTEST_CHARS) return file;
  const hash = quickHashOf(file).replace(/-?\d+,?/g, (half) => (parseInt(half) >>> 0).toString(36));
  // The guards ignore the last four words of an excerpt, so the hash must come before those too.
  return `[attachment ${hash} was left out here]`;
}
