/** JSON that is edited and sent on. A number too long for JavaScript, such as a 64-bit id, keeps its digits. */
import { randomUUID } from "node:crypto";
import { withLongNumbersQuoted, type Json } from "../../run/json.ts";

const PREFIX = randomUUID();
const QUOTED = new RegExp(`"${PREFIX}([^"]+)"`, "g");

/** Gives `undefined` where the text is not JSON. */
export function parseExact(text: string): Json | undefined {
  try {
    return JSON.parse(withLongNumbersQuoted(text, PREFIX)) as Json;
  } catch {
    return undefined;
  }
}

export function stringifyExact(value: Json): string {
  return JSON.stringify(value).replace(QUOTED, "$1");
}
