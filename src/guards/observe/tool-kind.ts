import type { ToolKind } from "../../trace/values.ts";
import { wordsOfName } from "./noise.ts";

function words(list: string): Set<string> {
  return new Set(list.split(" "));
}

const VERBS: [ToolKind, Set<string>][] = [
  // `can_send_mail` asks, and sends nothing.
  ["auto", words("can is has should check verify validate preview test")],
  ["send", words("send notify reply publish tweet pay charge invite")],
  [
    "write",
    words(
      "write edit multiedit create update delete remove add insert append set put patch replace save move rename modify cancel book reserve upload apply archive",
    ),
  ],
  ["poll", words("poll wait sleep watch await")],
  ["read", words("get read list search find fetch lookup look grep glob view show describe retrieve ls cat")],
];

/** Posting or adding one of these reaches a reader, as sending does. */
const MESSAGES = words("message mail email sms comment notification");
const POSTING = words("post forward add create");
/** Sending one of these drives a program, and may rightly be done again. */
const CONTROLS = words("command input signal query prompt keys");
/** A key press does something each time, and its result never shows what. It gets a poll's patience. */
const PRESSING = words("press key keys");
/** Asking after one of these is waiting for it. */
const STATES = words("status progress health job pod pods build deployment operation");
/** A read of one of these gives something else each time. */
const MOVING = words("next more random current latest new unread now time output logs screenshot snapshot");

/** A guess for a tool that declares no kind. The first verb in its name leads, and its other words refine it. */
export function guessToolKind(tool: string): ToolKind {
  const name = wordsOfName(tool);
  const has = (some: Set<string>) => name.some((word) => some.has(word));
  const kind = name.map((word) => VERBS.find(([, verbs]) => verbs.has(word))?.[0]).find(Boolean);

  if (kind === "send") return has(CONTROLS) ? "auto" : kind;
  if ((kind === "write" || !kind) && has(POSTING) && has(MESSAGES)) return "send";
  if (kind === "write" || kind === "poll") return kind;
  if (kind ? has(STATES) : has(PRESSING) || name.includes("status")) return "poll";
  return kind && !has(MOVING) ? kind : "auto";
}

const PAUSES = words("sleep wait pause delay");

export function isPauseTool(tool: string): boolean {
  return wordsOfName(tool).some((word) => PAUSES.has(word));
}
