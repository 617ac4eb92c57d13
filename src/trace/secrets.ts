/** Takes secrets out of whatever is written or printed. A tool that ran `env` or read `.env` puts them in a run. */
import { digestOf } from "./digest.ts";

/** Gives a copy of a text or of JSON data, or the value itself where it holds no secret. */
export type Redact = <Value>(value: Value) => Value;

/** Keys that their issuers mark with a prefix. A key that a quotation has cut short still matches. */
const PREFIXED = [
  String.raw`sk-(?:proj|ant|or|svcacct|admin)-[\w-]{8,}`,
  String.raw`sk-(?=[\w-]*\d)[\w-]{20,}`,
  String.raw`[sr]k_(?:live|test)_\w{16,}`,
  String.raw`(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|xai-|gsk_|hf_|npm_)(?=[\w-]*\d)[\w-]{24,}`,
  String.raw`AIza[\w-]{30,}`,
  String.raw`A[KS]IA[A-Z\d]{16}\b`,
  String.raw`eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+`,
];

/** A group that matches is text that leads up to the secret, and stays. */
const SECRET = new RegExp(
  [
    // In JSON text, a key may follow the "n" of an escaped line break.
    String.raw`(?:\b|(\\[nrt]))(?:${PREFIXED.join("|")})`,
    String.raw`(Bearer )(?=[\w.~+/-]*\d)[\w.~+/-]{20,}`,
    String.raw`(://[\w.%-]*:)[^\s@/"\\$<{\[]{4,}(?=@)`,
    String.raw`(PRIVATE KEY-----)(?:[\s\w+/=]|\\+[nr]){64,8000}`,
  ].join("|"),
  "g",
);

/** `known` are secrets by name, such as those in the environment, which may have any shape. */
export function redactorOf(known: Record<string, string> = {}): Redact {
  // Longest first, since one may hold another.
  const named = Object.entries(known).toSorted(([, a], [, b]) => b.length - a.length);

  function clean(text: string): string {
    const unnamed = named.reduce(
      (rest, [name, secret]) => rest.replaceAll(secret, () => `[secret ${name}]`),
      text,
    );
    return unnamed.replace(SECRET, (found, ...groups: unknown[]) => {
      const lead = groups.slice(0, 4).join("");
      return `${lead}[secret ${tagOf(found.slice(lead.length))}]`;
    });
  }

  function walk(value: unknown): unknown {
    if (typeof value === "string") return clean(value);
    if (typeof value !== "object" || value === null) return value;
    const entries: [string, unknown][] = Object.entries(value);
    const cleaned = entries.map(([key, inner]) => [key, walk(inner)] as const);
    if (cleaned.every(([, inner], place) => inner === entries[place]?.[1])) return value;
    return Array.isArray(value) ? cleaned.map(([, inner]) => inner) : Object.fromEntries(cleaned);
  }
  return walk as Redact;
}

/** For where no secret is known by name, as in the app. */
export const redact = redactorOf();

/** Different secrets get different tags, or the guards would take two calls for one. It is too short to give one away. */
export function tagOf(secret: string): string {
  return digestOf(secret).slice(0, 6);
}

const SECRET_VARIABLE = /(?:^|_)(?:(?:API)?KEY|TOKEN|SECRET|PASSWORD|PASSWD|PAT|CREDENTIALS?)(?:_|$)/i;
/** A variable that says where a secret is, or what it is called. */
const POINTER_VARIABLE = /_(?:FILE|PATH|DIR|URL|NAME|TYPE|PREFIX|HEADER)$/i;
const PATH = /^(?:[~.]*\/|\w:\\)[\w./\\ -]*$/;

export function secretsIn(environment: Record<string, string | undefined>): Record<string, string> {
  const entries = Object.entries(environment).map(([name, value = ""]) => [name, value.trim()] as const);
  return Object.fromEntries(
    entries.filter(
      ([name, value]) =>
        SECRET_VARIABLE.test(name) && !POINTER_VARIABLE.test(name) && !PATH.test(value) && mayBeSecret(value),
    ),
  );
}

/** A short value, a count or a placeholder may well be a word of the run, which must not be taken out. */
export function mayBeSecret(value: string): boolean {
  return value.length >= 10 && !/^\d+$/.test(value) && !isPlaceholder(value);
}

/**
 * What people type for a server that checks no key: "x", "ollama", "lm-studio", "sk-no-key-required". Any other
 * word may be a password that somebody chose.
 */
export function isPlaceholder(key: string): boolean {
  return /^(.{0,5}|([-_.]?(ollama|llama|cpp|lm|studio|vllm|litellm|openai|local|host|ai|sk|api|key|no|not|none|needed|required|unused|empty|dummy|placeholder|anything|whatever))+)$/i.test(
    key,
  );
}
