/** A screenshot is megabytes of base64, which no guard or person can read. A run keeps only a mark of it. */
import { quickHashOf } from "./quick-hash.ts";

const SHORTEST_CHARS = 256;
/** A data URL, or a field of the kind in which providers put a file. With `{256,}` a large file overflows the stack. */
const ENCODED = new RegExp(
  String.raw`(;base64,|["'](?:data|bytes|base64|b64_json|blob|image|file_data|screenshot)\\*["']: ?\\*["'])([\w+/-]{${SHORTEST_CHARS}}[\w+/=-]*)`,
  "g",
);

export const ATTACHMENT_MARK = /\[attachment \w+ was left out here\]/g;

/** Equal files get equal marks, so the guards can still tell whether a screen has changed. */
export function withoutAttachments(text: string): string {
  if (text.length < SHORTEST_CHARS) return text;
  return text.replace(ENCODED, (_, lead: string, file: string) => {
    const hash = quickHashOf(file).replace(/-?\d+,?/g, (half) => (parseInt(half) >>> 0).toString(36));
    // The guards ignore the last four words of an excerpt, so the hash must come before those too.
    return `${lead}[attachment ${hash} was left out here]`;
  });
}
