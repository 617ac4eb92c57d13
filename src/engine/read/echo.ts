import { placesOf } from "./find.ts";

/** A longer argument is a program or a document, which results quote in part if at all. */
const LONGEST_ECHO_CHARS = 300;
/** Letters of the scripts that put spaces between words. In the others an echo may begin anywhere. */
const IN_A_WORD = String.raw`[\w\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]`;
const STARTS_WORD = new RegExp(`(?<!${IN_A_WORD})`, "uy");
const ENDS_WORD = new RegExp(`(?!${IN_A_WORD})`, "uy");

/**
 * Removes from a result the argument values that it quotes as whole words, ignoring case. If two overlap, the first
 * in `values` is removed.
 */
export function stripEchoes(text: string, values: readonly string[]): string {
  const echoes = values.filter(({ length }) => length > 0 && length <= LONGEST_ECHO_CHARS).map(foldCase);
  if (echoes.length === 0) return text;

  let isEcho: Uint8Array | undefined;
  for (const [{ length }, places] of placesOf(echoes, foldCase(text))) {
    for (const start of places) {
      const end = start + length;
      if (!holdsAt(STARTS_WORD, text, start) || !holdsAt(ENDS_WORD, text, end)) continue;
      isEcho ??= new Uint8Array(text.length);
      if (!isEcho.subarray(start, end).includes(1)) isEcho.fill(1, start, end);
    }
  }
  return isEcho ? withoutMarked(text, isEcho) : text;
}

/** Lower-cases without changing any index. `toLowerCase` alone would turn "İ" into two characters. */
function foldCase(text: string): string {
  return text.replaceAll("İ", "i").toLowerCase();
}

function holdsAt(edge: RegExp, text: string, place: number): boolean {
  edge.lastIndex = place;
  return edge.test(text);
}

function withoutMarked(text: string, marks: Uint8Array): string {
  const kept: string[] = [];
  for (let start = marks.indexOf(0); start >= 0;) {
    const end = marks.indexOf(1, start);
    kept.push(text.slice(start, end < 0 ? undefined : end));
    start = end < 0 ? end : marks.indexOf(0, end);
  }
  return kept.join("");
}
