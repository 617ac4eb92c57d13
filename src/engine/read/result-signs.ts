/** What a result's wording suggests. Only short results are read this way: a long one is content. */
import { diagnose } from "./diagnose.ts";

const SHORT_CHARS = 400;

export function isShort(text: string): boolean {
  return text.length <= SHORT_CHARS;
}

/** At most four words, where a script with no spaces has two characters to a word. */
export function isTerse(text: string): boolean {
  return isShort(text) && (text.match(/\p{sc=Han}{1,2}|\p{L}+/gu)?.length ?? 0) <= 4;
}

const WORD = /[\p{L}\p{N}]/u;

export function isSilent(text: string): boolean {
  const rest = isShort(text) && text.replace(/^\W*(?:status\W+)?(?:ok|done|success)(?:\W+true)?/i, "");
  return rest !== false && !WORD.test(rest) && !isEmptyList(text);
}

function isEmptyList(text: string): boolean {
  return /\[\s*\]/.test(text) && !/\[\s*[^\s\]]/.test(text);
}

const ABSENCE =
  /\b(?:no|0|zero) (?:\w+ ){0,2}(?:match(?:es)?|results?|hits|rows|records?|items|entries|found|such)\b|\bnot[ _]?found\b|\bdoes(?: not|n't) exist\b|\balready (?:exists|\w+ed)\b|\b404\b|\bENOENT\b|^(?:null|none)$|不存在|[未没]有?找到|не найден|не существует/i;

export function isMiss(text: string): boolean {
  return isShort(text) && (isEmptyList(text) || ABSENCE.test(text) || !WORD.test(text));
}

const HTTP_REASON =
  "bad |unauthori[sz]ed|payment required|forbidden|not (?:found|acceptable|implemented)|method not|request time|conflict|gone|unprocessable|too many|internal server|service un|gateway time|(?:client|server) error";

/**
 * Matches an error only at the start of a result. It must not match "Error rate: 2%", "Failed: 0" or "500 rows
 * inserted".
 */
const ERROR_OPENING = new RegExp(
  `^[^\\p{L}\\p{N}]*(?:${[
    String.raw`[\w.]*(?:error|exception|fatal|failed)\b(?!"?\s*[:=]\s*(?:null|false|none|""|0\b))(?:\s*[^\s\w]|\s*$| \d| (?:\w+ing|to|in|on|at|from|while|occurred)\b)`,
    "traceback \\(",
    String.raw`http\W{1,3}[45]\d\d\b|[45]\d\d\W{1,3}(?:${HTTP_REASON})`,
    String.raw`(?:ok|success)"\s*:\s*false|status"\s*:\s*"(?:error|fail)`,
    // In the first clause only: a receipt may go on to say that replies are not allowed.
    String.raw`(?:[\w']+:? ){0,5}(?:(?:permission|access) denied|unauthori[sz]ed|forbidden|not (?:allowed|permitted))\b`,
    "(?:错误|失败|エラー|ошибка|fehler|erreur)\\s*[:：\\d]",
  ].join("|")})`,
  "iu",
);
const RECEIPT =
  /^\W*(?!not |never )(?:\w+ )?(?:sent|accepted|queued|delivered|posted|ok)\b(?!"\s*:\s*false)/i;

/** Many tools report a failure as an ordinary result. */
export function readsAsError(text: string): boolean {
  const opening = text.slice(0, SHORT_CHARS);
  return ERROR_OPENING.test(opening) && !RECEIPT.test(opening);
}

const HELD = "(?:skipped|cancell?ed|aborted|interrupted|rejected|declined|denied)";
const UNDONE = "(?:not|never)[ _](?:been )?(?:executed|run|sent|performed|attempted|called|invoked)";
/** The words must be about the call itself: "order 123 was cancelled" may be what a send announced. */
const NOT_CARRIED_OUT = new RegExp(
  [
    String.raw`^\W*(?:${UNDONE}|${HELD}(?=\s*(?:$|[:.,;(—-]|because|by |due |since |after |before ))\b)`,
    String.raw`^\W*(?:the |this )?(?:tool|call|function|execution|action)\b[^.,;\n]{0,80} (?:${UNDONE}|${HELD})\b`,
    String.raw`^\W*(?:the |your )?(?:message|e-?mail) (?:was )?${UNDONE}`,
    String.raw`^\{[^{[]*"(?:(?:status|state|outcome)": ?"(?:${UNDONE}|${HELD})"|${HELD}": ?true|(?:sent|executed)": ?false)`,
  ].join("|"),
  "i",
);

/** A harness may hold a call back, as after an earlier one has failed, and say so in an ordinary result. */
export function readsAsSkipped(text: string): boolean {
  return NOT_CARRIED_OUT.test(text.slice(0, SHORT_CHARS));
}

const TROUBLE =
  /\b[1-9]\d* (?:\w+ )?(?:failed|failing|errors?)\b|\b(?:unhealthy|degraded|crash\w*|is down|FAIL(?:ED)?)\b|\wError: /;

/** A call can succeed and still report a problem, such as "3 tests failed". Such a summary comes at the end. */
export function reportsTrouble(text: string): boolean {
  return TROUBLE.test(text.slice(-SHORT_CHARS));
}

const OBJECTION =
  /\b(?:revise|changes?[ _](?:requested|required|needed)|request[ _]changes|needs?[ _](?:more )?(?:work|revisions?|changes|improvement)|not (?:yet )?(?:approved|acceptable))\b|\b(?:approved|accepted|passed)\W{1,4}(?:false|no)\b|\b(?:verdict|decision|outcome|review)\W{1,5}(?:reject|fail)/i;

/** A reviewer turns the work down. Its verdict comes first or last. */
export function readsAsObjection(text: string): boolean {
  return OBJECTION.test(text.slice(0, SHORT_CHARS)) || OBJECTION.test(text.slice(-SHORT_CHARS));
}

const TRANSIENT =
  /\b(?:408|429|50[0234]|529)\b|tim(?:ed?|ing)[ -]?out|rate.?limit|temporar|unavailable|overloaded|\bbusy\b|\blocked\b|try again (?:later|in)|connection (?:re(?:set|fused)|closed)|ECONN/i;

export function readsAsTransient(error: string): boolean {
  return TRANSIENT.test(error.slice(0, SHORT_CHARS));
}

export function readsAsRejected(error: string): boolean {
  return diagnose(error.slice(0, SHORT_CHARS))?.isRejection ?? false;
}

const PENDING =
  /\b(?:pending|queued|in[ _-]?progress|processing|provisioning|terminating|waiting|please wait|loading|warten|läuft|en cours|pendiente|procesando|not (?:yet )?(?:ready|finished|done|available)|still \w+ing|(?:check|try) (?:back|again) (?:later|in)|retry[ _-]?after)\b|[处処]理中|[进進]行中|ожида|выполняется|обрабатыва/i;
/** Words such as "running" also open the output of finished commands, so they count only as a state. */
const BUSY_STATE =
  /(?:\b(?:status|state|phase)\W{1,5}|\bis |\s\s|^\W*)\w*(?:running|building|starting|creating|deploying|initiali[sz]ing)(?=\s\s|\s*(?:$|["',.;(\n]))/i;
/** A state such as "rendering" or "scheduled" names work that is going on or still to come. */
const OPEN_STATE = /\b(?:status|state|phase)["']?\s?[:=]\s?["']?(?:\w+ing|scheduled|submitted|started)\b/i;
/** `{"ready": false}` or `{"url": null}`: a small record in which something has yet to come. */
const UNSET_FIELD =
  /^\{.{0,150}?["'](?!error|found|exists|success|ok|has_?more|next)[^"']+["']\s*:\s*(?:false|null|none)\b.{0,150}\}$/is;

/** A status table of jobs or pods is longer than other status answers, so it gets a higher limit. */
export const STATUS_CHARS = 1000;

export function readsAsPending(text: string): boolean {
  if (text.length > STATUS_CHARS) return false;
  return (
    BUSY_STATE.test(text) ||
    (isShort(text) && (PENDING.test(text) || OPEN_STATE.test(text) || UNSET_FIELD.test(text)))
  );
}

export function promisesMore(text: string): boolean {
  return /\bhas_?more\W{1,4}true\b|\bmore (?:\w+ )?(?:available|remain)/i.test(text.slice(-SHORT_CHARS));
}
