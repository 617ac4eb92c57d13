/** Takes secrets out of whatever is written or printed. A tool that ran `env` or read `.env` puts them in a run. */
import { digestOf } from "./digest.ts";

/** Gives a copy of a text or of JSON data, or the value itself where it holds no secret. */
export type Redact = <Value>(value: Value) => Value;

/**
 * Keys that their issuers mark with a prefix. A key that a quotation has cut short still matches. The patterns here say
 * `x{8}x*`, since `x{8,}` and `x+` overflow on a file that opens like a key. See `long-stretches.ts`.
 */
const PREFIXED = [
  String.raw`(?:sk-(?:proj|ant|or-v1|svcacct|admin)|glpat)-[\w-]{8}[\w-]*`,
  // These prefixes also start ordinary names, such as "sk-hynix-q3", so a long unbroken part must follow.
  String.raw`sk-(?=[\w-]*\d)(?=[\w-]*[A-Za-z\d]{16})[\w-]*`,
  String.raw`(?:gh[pousr]_|github_pat_|xox[abprs]-|xai-|gsk_|hf_|npm_)(?=[\w-]*[A-Za-z\d]{22})[\w-]*`,
  String.raw`[sr]k_(?:live|test)_\w{16}\w*`,
  String.raw`AIza[\w-]{30}[\w-]*`,
  String.raw`A[KS]IA[A-Z\d]{16}\b`,
  String.raw`eyJ[\w-]{8}[\w-]*\.eyJ[\w-]{8}[\w-]*\.[\w-][\w-]*`,
];

/** A group that matches is text that leads up to the secret, and stays. */
const SECRET = new RegExp(
  [
    // A key may follow the letter that ends an escape: of JSON, a terminal's colour or a URL.
    String.raw`(?:\b|(\\[nrt]|\[[\d;]*m|%[\dA-F]{2}))(?:${PREFIXED.join("|")})`,
    String.raw`([Bb]earer )(?=[\w.~+/-]*\d)[\w.~+/-]{20}[\w.~+/-]*`,
    String.raw`(://[\w.%-]*:)[^\s@/"\\$<{\[]{4}[^\s@/"\\$<{\[]*(?=@)`,
    String.raw`(BEGIN [A-Z ]*PRIVATE KEY-----)(?=[^-]{0,20}[\w+/]{60})[^-"]{1,12000}`,
  ].join("|"),
  "g",
);

/** `known` are secrets by name, such as those in the environment, which may have any shape. */
export function redactorOf(known: Record<string, string> = {}): Redact {
  const named = Object.entries(known)
    // A result may be JSON text, in which a quote or a backslash is escaped.
    .flatMap(([name, secret]) =>
      [...new Set([secret, JSON.stringify(secret).slice(1, -1)])].map((form) => [name, form] as const),
    )
    // Longest first, since one may hold another.
    .toSorted(([, a], [, b]) => b.length - a.length);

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
    const isList = Array.isArray(value);
    const cleaned = entries.map(([key, inner]) => [isList ? key : clean(key), walk(inner)] as const);
    if (cleaned.every(([key, inner], place) => key === entries[place]?.[0] && inner === entries[place][1]))
      return value;
    return isList ? cleaned.map(([, inner]) => inner) : Object.fromEntries(cleaned);
  }
  return walk as Redact;
}

/** For where no secret is known by name, as in the app. */
export const redact = redactorOf();

/** Different secrets get different tags, or the guards would take two calls for one. It is too short to give one away. */
export function tagOf(secret: string): string {
  return digestOf(secret).slice(0, 6);
}

const SURELY_SECRET = /(?:PASSWORD|PASSWD|_PASS|_PWD|SECRET|TOKEN|(?:API|ACCESS|SECRET|MASTER)_?KEY)$/i;
/** Such as `SORT_KEY` or `API_KEY_PROD`. It is a secret only if its value looks random. */
const MAYBE_SECRET = /KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH|_PAT$/i;
const RANDOM = /(?=[a-z]*\d)[a-z\d]{16}/i;

export function secretsIn(environment: Record<string, string | undefined>): Record<string, string> {
  const entries = Object.entries(environment).map(([name, value = ""]) => [name, value.trim()] as const);
  return Object.fromEntries(
    entries.filter(
      ([name, value]) =>
        mayBeSecret(value) && (SURELY_SECRET.test(name) || (MAYBE_SECRET.test(name) && RANDOM.test(value))),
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
