import type { IncomingMessage } from "node:http";
import { mayBeSecret, tagOf } from "../../run/secrets.ts";

const SECRET_NAME = /authorization|api[-_]?key|^key$|token$|secret|^cookie$/i;

/** A request's own keys, by their tags. An upstream's error may quote one. */
export function secretsOf({ headers, url = "" }: IncomingMessage): Record<string, string> {
  const query = new URLSearchParams(url.split("?")[1]);
  const keys = [...Object.entries(headers), ...query].flatMap(([name, value]) =>
    SECRET_NAME.test(name) ? String(value).replace(/^\w+ /, "") : [],
  );
  return Object.fromEntries(keys.filter(mayBeSecret).map((key) => [tagOf(key), key]));
}
