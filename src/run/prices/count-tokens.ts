/**
 * tokenx's estimate, several times as fast. A replay sizes every result, and tokenx tests each word against up to
 * seven patterns. Its rules for ASCII are applied here as the characters are read, and it is left the rest.
 */
import { estimateTokenCount } from "tokenx";
import { codeAt } from "../chars.ts";

const [SPACE, PUNCTUATION, DIGIT, LOWER_CASE, OTHER, BEYOND_ASCII] = [1, 2, 4, 8, 16, 32];
const IN_WORD = DIGIT | LOWER_CASE | OTHER | BEYOND_ASCII;
const NEWLINE = 10;

const KINDS = Uint8Array.from({ length: 128 }, (_, code) => {
  const char = String.fromCharCode(code);
  if (/\s/.test(char)) return SPACE;
  if (/[.,!?;(){}[\]<>:/\\|@#$%^&*+=`~_"-]/.test(char)) return PUNCTUATION;
  return /\d/.test(char) ? DIGIT : /[a-z]/.test(char) ? LOWER_CASE : OTHER;
});

function kindAt(text: string, place: number): number {
  const code = codeAt(text, place);
  return code < 128 ? (KINDS[code] as number) : BEYOND_ASCII;
}

export function countTokens(text: string): number {
  const { length } = text;
  let tokens = 0;
  // A piece is a word or a row of punctuation, with the white space after it.
  for (let start = 0, place = 0; start < length; start = place) {
    const alike = kindAt(text, start) === PUNCTUATION ? PUNCTUATION : IN_WORD;
    let kinds = 0;
    for (let kind; place < length && (kind = kindAt(text, place)) & alike; place += 1) kinds |= kind;
    const chars = place - start;
    let newlineAt = -1;
    for (; place < length && kindAt(text, place) === SPACE; place += 1)
      if (newlineAt < 0 && codeAt(text, place) === NEWLINE) newlineAt = place;

    if (kinds & BEYOND_ASCII || (place < length && isOddSpaceAt(text, place))) {
      place = endOfSpacedWord(text, start + chars);
      tokens += estimateTokenCount(text.slice(start, place));
      continue;
    }
    tokens += tokensOfWord(kinds, chars);
    // A line break merges with the punctuation before it, unless indentation follows.
    if (newlineAt >= 0 && (kinds !== PUNCTUATION || newlineAt < place - 1)) tokens += 1;
  }
  return tokens;
}

function tokensOfWord(kinds: number, chars: number): number {
  if (kinds === DIGIT) return Math.ceil(chars / 3);
  if (kinds === LOWER_CASE && chars <= 8) return 1;
  return Math.ceil(chars / (kinds === PUNCTUATION ? 6 : 7));
}

/** White space beyond ASCII, such as a no-break space, joins the white space before it. */
function isOddSpaceAt(text: string, place: number): boolean {
  return codeAt(text, place) >= 128 && /\s/.test(text.charAt(place));
}

const SPACED_WORD = /\S*\s*/y;

function endOfSpacedWord(text: string, from: number): number {
  SPACED_WORD.lastIndex = from;
  SPACED_WORD.test(text);
  return SPACED_WORD.lastIndex;
}
