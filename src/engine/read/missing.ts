import type { Json } from "../../run/json.ts";

/** What tracing tools write in place of content that they were told to leave out, or could not write. */
const REDACTION =
  /^"?(?:[[<(_]{1,2}(?:\w+ )?(?:redacted|masked|scrubbed|hidden|omitted|serializable)\b[^\]>)]{0,60}?[\]>)_]{1,2}|_*redacted_*|\*{3,})"?$/i;

export function isRedacted(text: string): boolean {
  return text.length < 100 && REDACTION.test(text.trim());
}

/** One hidden argument is enough: it may be the very one that differs. */
export function areArgumentsMissing(args: Json): boolean {
  return args === null || hidesSomething(args);
}

function hidesSomething(value: Json): boolean {
  if (typeof value === "string") return isRedacted(value);
  return typeof value === "object" && value !== null && Object.values(value).some(hidesSomething);
}
