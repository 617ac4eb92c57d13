/** For the loops that read every character of a trace. */

// oxlint-disable-next-line typescript/unbound-method
const { charCodeAt } = String.prototype;

/**
 * `text.charCodeAt(place)`, four times as fast in such a loop. V8 has many layouts for a string, and a loop that has
 * met more than four of them looks the method up again for every character. So it does `text.length`, which is why
 * these loops read the length once.
 */
export function codeAt(text: string, place: number): number {
  return charCodeAt.call(text, place);
}

const GOLDEN_RATIO = 0x9e_37_79_b1 | 0;

/** Takes one more value into a 32-bit hash. */
export function mix(hash: number, value: number, multiplier = GOLDEN_RATIO): number {
  const product = Math.imul(hash ^ value, multiplier);
  return product ^ (product >>> 15);
}

/** For each ASCII code, whether its character matches. */
export function asciiTable(pattern: RegExp): Uint8Array {
  return Uint8Array.from({ length: 128 }, (_, code) => Number(pattern.test(String.fromCharCode(code))));
}

/**
 * Whether the text has so many characters of the table in a row: a quick test before a costly pattern. It reads each
 * possible stretch from its end, so one other character rules out all that hold it, and most of the text is never read.
 */
export function hasStretch(text: string, table: Uint8Array, chars: number): boolean {
  const { length } = text;
  for (let end = chars; end <= length;) {
    let start = end;
    while (end - start < chars && isIn(table, codeAt(text, start - 1))) start -= 1;
    if (end - start === chars) return true;
    end = start + chars;
  }
  return false;
}

function isIn(table: Uint8Array, code: number): boolean {
  return code < table.length && table[code] === 1;
}
