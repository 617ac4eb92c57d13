/**
 * A pattern such as `\d+` may keep a note for each character that it takes, and a few million overflow V8's stack. V8
 * spares simple patterns those notes only until a process holds much code, as an agent that uses the library may.
 */
const LONGEST_CHARS = 500_000;
const STRETCH = new RegExp(String.raw`\S{1,${LONGEST_CHARS}}|\s{1,${LONGEST_CHARS}}`, "g");

/** Breaks up any word, or any gap between words, that is too long for a pattern. Nothing is taken out. */
export function withBreaks(text: string): string {
  if (text.length < LONGEST_CHARS) return text;
  return text.replace(STRETCH, (stretch) => (stretch.length < LONGEST_CHARS ? stretch : `${stretch} ~ `));
}
