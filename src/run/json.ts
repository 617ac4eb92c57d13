export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value that `text` spells, or `undefined` where it is not JSON. A number that would be rounded becomes a string. */
export function parseJson(text: string): Json | undefined {
  try {
    const value = JSON.parse(text) as Json;
    const exact = withLongNumbersQuoted(text);
    return exact === text ? value : (JSON.parse(exact) as Json);
  } catch {
    return undefined;
  }
}

/**
 * A quick test that most texts fail, so that they are not scanned token by token. It opens with the number's first
 * digit and looks back from there, since the engine skips quickly to a digit.
 */
const LONG_NUMBER =
  /\d(?<=(?:^|[:,[])\s*-?\d)(?<=(?=\d{16}|(?:0\.0*)?[1-9](?:\.?\d){17}|[\d.]+[eE]\+?\d{3})\d)/;

/**
 * JavaScript reads the ids 9007199254740992 and 9007199254740993 as one number. In quotes, each keeps its digits.
 * `prefix` goes inside the quotes, for a caller that must find them again.
 */
export function withLongNumbersQuoted(json: string, prefix = ""): string {
  if (!LONG_NUMBER.test(json)) return json;
  let inString = false;
  return json.replace(/\\.|"|-?\d[\d.eE+-]{4}[\d.eE+-]*/g, (token) => {
    if (token === '"') inString = !inString;
    return inString || /^["\\]/.test(token) || !wouldBeRounded(token) ? token : `"${prefix}${token}"`;
  });
}

/** Any double can be written in this many digits. */
const DOUBLE_DIGITS = 17;

function wouldBeRounded(written: string): boolean {
  const number = Number(written);
  if (String(number) === written) return false;
  if (!Number.isFinite(number)) return true;
  if (Math.abs(number) > Number.MAX_SAFE_INTEGER && !/e/i.test(written)) return true;
  const digits = /[1-9](?:\d*[1-9])?/.exec(written.replace(/\.|e.*/gi, ""))?.[0] ?? "";
  return digits.length > DOUBLE_DIGITS;
}

/** A string as itself, and any other value as JSON. */
export function asText(value: Json): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
