/** What a tool's name suggests that it does, for a tool that declares no kind. */
import type { Effect } from "../../run/facts.ts";
import type { ToolKind } from "../../run/values.ts";
import { memoisedByName } from "./memoised.ts";
import { wordsOfName } from "./noise.ts";

const words = (list: string) => new Set(list.split(" "));

/** `can_send_mail` asks, and sends nothing. */
const ASKING = words("can is has should check verify validate preview test");
/**
 * Repeating a search or a file read gives the same result. `get` and `list` are less sure: their result may be about
 * to change.
 */
const SURE_READING = words("search find lookup grep glob read view cat");
const READING = words("get list fetch look show describe retrieve ls");
const WRITING = words(
  "write edit multiedit create update delete remove add insert append set put patch replace save move rename " +
    "modify cancel book reserve upload apply archive publish draft",
);
/** A name that opens with one of these acts once, whatever state its result reports. */
const ENDING = words("end hang hangup close terminate disconnect");
const PAUSING = words("sleep wait pause delay");
const POLLING = words("poll watch await");
/** Asking after one of these is waiting for it. */
const STATES = words("status progress health job pod pods build deployment operation");
/** A read of one of these gives something else each time. */
const MOVING = words("next more random current latest new unread now time clipboard");
const SCREENS = words("screenshot snapshot screen output logs terminal");
const PRESSING = words("press key keys keypress hotkey scroll");
const NOTING = words("think note scratchpad todo todos plan");

/** A name that opens with one of these can only mean a send: `pay_invoice`, `notify`. */
const SENDING = words("notify reply tweet pay charge invite");
/** With one of `MESSAGES`, these are a send: `slack_post_message`. Without, `send_keys` may rightly be done again. */
const POSTING = words("send post forward add create");
const MESSAGES = words("message msg mail email sms dm comment notification invoice invitation money payment");

/** These also make a send, but only with the word "send": `send_report` is one, and `create_report` is not. */
const SENT = words(
  "alert reminder report receipt letter fax reply invite announcement slack whatsapp telegram",
);

interface NameGuess {
  kind: ToolKind;
  /** The name leaves no doubt of the kind, so a repeat may be refused on its word. */
  isSure: boolean;
  /** Set if the name implies a more specific effect than the kind does, as `sleep` implies a pause. */
  effect?: Effect;
}

export const guessFromName = memoisedByName((tool) => guessOf(wordsOfName(ownNameOf(tool))));

export function guessToolKind(tool: string): ToolKind {
  return guessFromName(tool).kind;
}

/** The server in `mcp__acme_pay__get_balance` or `acme_pay.get_balance` says nothing of what the tool does. */
function ownNameOf(tool: string): string {
  return tool.startsWith("mcp__") ? tool.slice(tool.lastIndexOf("__")) : tool.replace(/^.*[./:](?=\w+_)/, "");
}

function guessOf(name: readonly string[]): NameGuess {
  const has = (some: Set<string>) => name.some((word) => some.has(word));
  const verbs = [ASKING, SURE_READING, READING, WRITING, PAUSING, POLLING];
  // The first verb decides: `update_search_index` writes.
  const verb = name.map((word) => verbs.find((some) => some.has(word))).find(Boolean);
  const doubtful = (kind: ToolKind, effect?: Effect) => ({ kind, isSure: false, effect });

  if (verb === PAUSING) return doubtful("poll", "pause");
  if (verb === POLLING || (verb !== WRITING && (verb ? has(STATES) : name.includes("status"))))
    return doubtful("poll");
  if (verb === ASKING) return doubtful("auto");
  const isRead = verb === READING || verb === SURE_READING;
  if (verb !== WRITING && (has(SCREENS) || (isRead && name.includes("browser"))))
    return doubtful("auto", "watch");
  if (isRead) return has(MOVING) ? doubtful("auto") : { kind: "read", isSure: verb === SURE_READING };

  const isSend =
    (has(POSTING) && has(MESSAGES)) ||
    (name.includes("send") && has(SENT)) ||
    SENDING.has(name[0] ?? "") ||
    name.at(-1) === "send";
  if (isSend && !name.includes("draft") && !name.includes("label")) return { kind: "send", isSure: true };
  if (verb === WRITING || (!verb && ENDING.has(name[0] ?? ""))) return doubtful("write");
  if (has(PRESSING)) return doubtful("poll", "press");
  return doubtful("auto", has(NOTING) ? "note" : undefined);
}
