/** Noise is what differs between two calls or results that mean the same. */
import { memoisedByName } from "./memoised.ts";

/** `requestId`, `request-id` and `REQUEST_ID` all give `request`, `id`. */
export const wordsOfName = memoisedByName((name): readonly string[] =>
  name
    .replace(/(\p{Ll}|\d)(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean),
);

const TRY_WORDS = "attempts?|retry|retries|tries|try|versuch|intento|tentativ[aeo]";
const ID_OWNERS = "trace|span|request|req|correlation|idempotency|delivery|invocation|call";

/** Arguments that say how hard to try, never what to do. */
const EFFORT_KEY = new RegExp(
  `^(max_)?(${TRY_WORDS})(_(count|no|num|number))?$|(^|_)(time_?out|yield_time)(_|$)`,
);
/** Arguments in which the model explains its call. The wording differs every time, so they would hide a repeat. */
const REMARK_KEY = /^(description|explanation|justification|rationale|reasoning|thought)$/;
const FRESH_KEY = new RegExp(`^(x_)?(${ID_OWNERS})_?(id|key)$|^(nonce|ts|timestamp|now|cache_?buste?r?)$`);

/**
 * Judges an argument by its name, since a random-looking value may be what the call is about. Even `request_id` is
 * not noise if it is the only argument, or if the tool is `approve_request`.
 */
export function isNoiseArgument(key: string, tool: string, isOnly: boolean): boolean {
  const words = wordsOfName(key);
  const name = words.join("_");
  if (EFFORT_KEY.test(name)) return true;
  return FRESH_KEY.test(name) && !isOnly && !wordsOfName(tool).includes(words[0] ?? "");
}

export function isRemark(key: string): boolean {
  return REMARK_KEY.test(key);
}

/** Most patterns begin at the edge of a word, which is tested once for all of them. */
function anyOf(...patterns: string[]): RegExp {
  const atEdge = patterns.filter((pattern) => pattern.startsWith("\\b"));
  const others = patterns.filter((pattern) => !atEdge.includes(pattern));
  return new RegExp(
    [`\\b(?:${atEdge.map((pattern) => pattern.slice(2)).join("|")})`, ...others].join("|"),
    "gi",
  );
}

const TRY_NUMBER = String.raw`\b(?:${TRY_WORDS})\b["' :=#]{1,4}\d+(?: ?(?:/|of) ?\d+)?`;
const NAMED_ID = String.raw`\b(?:x-)?(?:${ID_OWNERS})[ _-]?(?:id|key)["']? ?[:=] ?["']?[\w.-]+`;

const IN_ARGUMENT = anyOf(
  TRY_NUMBER,
  String.raw`(?:--)?\btime-?out[ =]\d+\w?`,
  String.raw`\b(?:timeout|yield_time)_ms"?: ?\d+`,
  String.raw`[?&](?:_|ts|nonce|cb|timestamp)=[\w.-]+`,
);

/** Noise inside an argument's text, such as `timeout 60` in a command. */
export function stripArgumentNoise(text: string): string {
  return text.replace(IN_ARGUMENT, "");
}

const UUID = String.raw`\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b`;

const MEASURE_WORDS = String.raw`(?:elapsed|duration|took|latency|uptime|age)\w{0,8}`;
const PROCESS_WORDS = "(?:pid|process|thread)(?: id)?";
const TIME_UNIT = String.raw` ?(?:[mnµ]?s|secs?|(?:milli)?seconds?|(?<=\d)[mhd]|(?:min(?:ute)?|hour|day)s? ago)\b`;

export const RESULT_NOISE = anyOf(
  // An id is kept whole for now, or a piece of it such as "123d" would be taken for a duration.
  String.raw`\b(?<id>${UUID})`,
  TRY_NUMBER,
  NAMED_ID,
  String.raw`\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?`,
  String.raw`\b\d\d?:\d\d:\d\d(?:[.,]\d+)?`,
  // Ten digits are a time only under a name for one. Otherwise they may be a count of bytes.
  String.raw`(?:time|stamp|epoch|date|[_a-z]At|_at|\bts|\bnow|\bat)["' :=]{1,4}1\d{9}(?:\d{3}|\.\d+)?\b`,
  // Time that is still to come counts down, and so shows progress.
  String.raw`\b(?=\d)(?<!(?:eta|remaining|left)\W{1,4})(?:\d{1,4}[hm] ?){0,2}\d+(?:\.\d+)?${TIME_UNIT}(?! (?:left|remaining|to go))`,
  String.raw`\b${MEASURE_WORDS}["' :=]{1,4}[\d.]+\w*`,
  String.raw`\b${PROCESS_WORDS}["' :=#]{1,4}\d+`,
  String.raw`(?<=\w)\[\d{3,}\](?=:)`,
  String.raw`\b0x[\da-f]{6,}\b`,
  String.raw`/tmp/tmp[\w.-]+`,
);

/**
 * Every match of `RESULT_NOISE` but an id holds one of these clues. The engine skips quickly to their first
 * characters, where it would try the patterns themselves at every word.
 */
const NOISE_CLUE = new RegExp(
  [
    String.raw`[\d.](?<=["' :=#].)(?:(?<=(?:${TRY_WORDS}|${MEASURE_WORDS}|${PROCESS_WORDS})["' :=#]{1,4}.)|\d{9})`,
    String.raw`\d(?!\d)(?::\d\d|${TIME_UNIT}|\]:|x[\da-f]{6})`,
    String.raw`[:=](?<=(?:${ID_OWNERS})[ _-]?(?:id|key)["']? ?.)`,
    "/tmp/tmp",
  ].join("|"),
  "gi",
);

/** Noise never spans two lines, so only the lines that hold a clue are searched. A pattern may still look back further. */
export function withoutNoise(text: string): string {
  let [quiet, from] = ["", 0];
  for (NOISE_CLUE.lastIndex = 0; NOISE_CLUE.test(text);) {
    const toLineEnd = text.slice(0, text.indexOf("\n", NOISE_CLUE.lastIndex) + 1 || text.length);
    RESULT_NOISE.lastIndex = text.lastIndexOf("\n", NOISE_CLUE.lastIndex - 1) + 1;
    for (let noise; (noise = RESULT_NOISE.exec(toLineEnd)); from = RESULT_NOISE.lastIndex)
      quiet += text.slice(from, noise.index) + (noise.groups?.id ?? "");
    NOISE_CLUE.lastIndex = toLineEnd.length;
  }
  return quiet + text.slice(from);
}

const SHORTEST_ID_CHARS = 16;
const FRESH_ID = anyOf(UUID, String.raw`\b[\da-f]{${SHORTEST_ID_CHARS},128}\b`);

/** If masking an id leaves nothing else, as in `{"job": "…"}`, the id was the answer. */
const ONLY_A_LABEL = /^[^\p{L}\p{N}]*(?:[\p{L}\p{N}_]+[^\p{L}\p{N}]+)?$/u;

/** A result that holds more ids than this is a list of them, and they are its content. */
const MOST_STRAY_IDS = 2;

/** Times, durations, process ids, attempt numbers and stray ids. Other numbers may show progress, and stay. */
export function stripResultNoise(text: string): string {
  const quiet = withoutNoise(text);
  const ids = new Set(quiet.match(FRESH_ID));
  if (ids.size === 0 || ids.size > MOST_STRAY_IDS) return quiet;
  const rest = quiet.replace(FRESH_ID, "");
  return ONLY_A_LABEL.test(rest) ? quiet : rest;
}

const DURATION = /\d[\d.]{0,20} ?(?:[mnµ]?s|secs?|(?:milli)?seconds?)\b|\blatency\w{0,8}["' :=]{1,4}[\d.]+/gi;
const METRIC = /\b(?:p\d\d|latenc|mean\b|median|average|avg|rtt|lag\b|(?:response|load|query)[ _]time)/i;
/** Beside these, a duration says how long something took, or has been going on. */
const NO_METRIC =
  /\b(?:pass|fail|ok\b|done|succe|complet|finish|found|results?\b|rows?\b|elapsed|took|uptime|age\b|ago\b|in\b|after|for\b|slept|wait)/i;

/** The durations that are a result's data: those that it names as a metric, or gives with next to nothing else. */
export function measuredDurationsIn(text: string, { isTerse }: { isTerse: boolean }): string[] {
  return METRIC.test(text) || (isTerse && !NO_METRIC.test(text)) ? (text.match(DURATION) ?? []) : [];
}

const COUNTER = anyOf(
  TRY_NUMBER,
  String.raw`\b(?:round|iteration|revision|cycle|loop|lap|turn)["' :=#]{1,4}\d+(?: ?(?:/|of) ?\d+)?`,
);

/** "Round 3" and "Retry 5 of 3" only count how often something has been said. */
export function stripCounters(text: string): string {
  return text.replace(COUNTER, "");
}

/** An error has no progress to show in a long number or an opaque token, so there they are noise as well. */
export function stripErrorNoise(text: string): string {
  return text.replace(/\b[A-Za-z_]*\d\w*/g, (word) => {
    const digits = word.length < 4 ? 0 : word.length - word.replace(/\d+/g, "").length;
    return digits === word.length || (word.length >= 12 && digits >= 2) ? "" : word;
  });
}

/** A random id may happen to be all small letters, as in "req_itcmsqa" or "ref: vktvaq". Its label gives it away. */
const LABELLED_ID = /\b(?:(?:req|txn)_|(?:ref|reference|id)"?[:=#] ?"?)[\w-]+/gi;

/**
 * An id may take any form, such as "QX7-TZP" or "kfJwqZ". This leaves only plain words and small numbers, so that one
 * error reads the same under any of them. It also hides names in code, so it is used only where nothing has changed.
 */
export function stripOpaqueWords(error: string): string {
  return error
    .replace(LABELLED_ID, "")
    .replace(/[A-Za-z\d]+(?:-[A-Za-z\d]+){0,100}/g, (word) =>
      word.length < 4 || /^[A-Z]?[a-z-]+$|(?:Error|Exception)$/.test(word) ? word : "",
    );
}
