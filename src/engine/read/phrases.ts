/** Every character of every result passes through here, so lines and words are hashed as they are read and never cut out. */
import { mix } from "../../run/quick-hash.ts";

const LINE_NUMBER = /[^\S\n]*\d+(?:[.:)|][^\S\n]|[\t→])[^\S\n]*(?=\S)(?!\\n|[{}[\]]|",)/y;

/** From here on come the scripts that put no spaces between words. */
const FIRST_IDEOGRAPH = 0x2e_80;

const [NEWLINE, SPACE, QUOTE, ZERO, NINE, BACKSLASH] = [10, 32, 34, 48, 57, 92];
const [IN_WORD, BETWEEN_WORDS, MAY_BREAK] = [0, 1, 2];
/** The class of each ASCII character. Any other character counts as part of a word. */
const KINDS = Uint8Array.from({ length: 128 }, (_, code) => {
  const char = String.fromCharCode(code);
  return /[a-z\d]/i.test(char) ? IN_WORD : /[\n{}[\]"\\]/.test(char) ? MAY_BREAK : BETWEEN_WORDS;
});

/**
 * A hash for each run of four words, and for each line that has fewer. Four are few enough that shifted text is
 * recognised, and enough that shared jargon is not.
 */
export function phrasesOf(text: string): number[] {
  const phrases: number[] = [];
  const { length } = text;
  for (let place = 0; place < length;)
    place = readLine(text, afterLineNumber(text, place, length), length, phrases);
  return phrases;
}

/** Adds the phrases of the line that starts at `from`, and gives the start of the next. */
function readLine(text: string, from: number, length: number, phrases: number[]): number {
  // The hashes of the last word, and of the last two and three.
  let one = 0;
  let two = 0;
  let three = 0;
  let words = 0;
  let word = 0;
  for (let place = from; ; place += 1) {
    const code = place < length ? text.charCodeAt(place) : NEWLINE;
    const kind = code < 128 ? KINDS[code] : IN_WORD;
    if (kind === IN_WORD) {
      word = mix(word, code);
      if (code < FIRST_IDEOGRAPH) continue;
    }
    if (word !== 0) {
      // Engines keep integers of up to 30 bits without allocating.
      if ((words += 1) >= 4) phrases.push(mix(three, word) >>> 2);
      three = mix(two, word);
      two = mix(one, word);
      one = mix(0, word);
      word = 0;
    }
    const breakChars = kind === MAY_BREAK ? breakCharsAt(text, place, code) : 0;
    if (breakChars === 0) continue;
    if (words > 0 && words < 4) phrases.push((words === 1 ? one : words === 2 ? two : three) >>> 2);
    return place + breakChars;
  }
}

/** A phrase never spans two lines or two JSON items, so a reordered list brings nothing new. */
function breakCharsAt(text: string, place: number, code: number): number {
  if (code === BACKSLASH) return text[place + 1] === "n" ? 2 : 0;
  if (code === QUOTE) return text[place + 1] === "," ? 2 : 0;
  return 1;
}

function afterLineNumber(text: string, from: number, length: number): number {
  let place = from;
  while (place < length - 1 && text.charCodeAt(place) === SPACE) place += 1;
  // Most lines go on with a letter or a sign, and are spared the pattern.
  const code = text.charCodeAt(place);
  if (code > SPACE && code < 128 && (code < ZERO || code > NINE)) return place;
  LINE_NUMBER.lastIndex = place;
  return LINE_NUMBER.test(text) ? LINE_NUMBER.lastIndex : place;
}
