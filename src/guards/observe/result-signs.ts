/** What a result says about itself. Only short results are read this way: a long one is content. */

const SHORT_CHARS = 400;

export function isShort(text: string): boolean {
  return text.length <= SHORT_CHARS;
}

/** What harnesses wrap round a command's output. */
const WRAPPING =
  /<returncode>-?\d+<\/returncode>|<\/?(?:output|stdout|stderr)>|(?:(?:process )?exit(?:ed with)? code|wall time|original token count)\W*-?[\d.]*|^output:|\(no (?:output|content)\)/gim;

export function isSilent(text: string): boolean {
  return (
    isShort(text) &&
    /^\W*(?:(?:status\W+)?(?:ok|done|success)(?:\W+true)?)?\W*$/i.test(text.replace(WRAPPING, "")) &&
    !isEmptyList(text)
  );
}

function isEmptyList(text: string): boolean {
  return /\[\s*\]/.test(text) && !/\[\s*[^\s\]]/.test(text);
}

const ABSENCE =
  /\b(?:no|0|zero) (?:\w+ ){0,2}(?:match(?:es)?|results?|hits|rows|records?|items|entries|found|such)\b|\bnot[ _]?found\b|\bdoes(?: not|n't) exist\b|\balready (?:exists|\w+ed)\b|\b404\b|\bENOENT\b|^(?:null|none)$/i;

export function isMiss(text: string): boolean {
  return isShort(text) && (isEmptyList(text) || ABSENCE.test(text) || !/\w/.test(text.replace(WRAPPING, "")));
}

const ERROR_OPENING =
  /^\W*(?:\w*error\b(?!"?: ?(?:null|false|""|0))|exception\b|traceback\b|fatal\b|failed\b|(?:http )?[45]\d\d:? [a-z])/i;
const DENIAL =
  /\b(?:permission|access) denied\b|\bunauthori[sz]ed\b|\bforbidden\b|\bnot (?:allowed|permitted)\b/i;

/** Many tools report a failure as an ordinary result. */
export function readsAsError(text: string): boolean {
  return ERROR_OPENING.test(text.slice(0, SHORT_CHARS)) || (isShort(text) && DENIAL.test(text));
}

const PASSING =
  /\b(?:408|429|50[0234]|529)\b|tim(?:ed?|ing)[ -]?out|rate.?limit|temporar|unavailable|overloaded|\bbusy\b|\blocked\b|try again|connection (?:re(?:set|fused)|closed)|ECONN/i;

export function readsAsPassing(error: string): boolean {
  return PASSING.test(error.slice(0, SHORT_CHARS));
}

const UNDER_WAY =
  /\b(?:pending|queued|in[ _-]?progress|processing|provisioning|terminating|waiting|please wait|warten|läuft|en cours|pendiente|procesando|not (?:yet )?(?:ready|finished|done)|still \w+ing|(?:check|try) (?:back|again) (?:later|in))\b|[处処]理中|[进進]行中/i;
/** Words such as "running" also open the output of finished commands, so they count only as a state. */
const BUSY_STATE =
  /(?:\b(?:status|state|phase)\W{1,5}|\bis |\s\s|^\W*)\w*(?:running|building|starting|creating|deploying|initiali[sz]ing)(?=\s\s|\s*(?:$|["',.;(\n]))/i;

/** Tables of jobs or pods run longer than other answers about themselves. */
const STATUS_CHARS = 1000;

export function saysUnderWay(text: string): boolean {
  return (isShort(text) && UNDER_WAY.test(text)) || (text.length <= STATUS_CHARS && BUSY_STATE.test(text));
}

export function promisesMore(text: string): boolean {
  return /\bhas_?more\W{1,4}true\b|\bmore (?:\w+ )?(?:available|remain)/i.test(text.slice(-SHORT_CHARS));
}
