import type { ToolKind } from "../../trace/values.ts";
import { wordsOfName } from "./noise.ts";

function words(list: string): Set<string> {
  return new Set(list.split(" "));
}

const VERBS: [ToolKind, Set<string>][] = [
  // `can_send_mail` asks, and sends nothing.
  ["auto", words("can is has should check verify validate preview test")],
  ["send", words("send notify reply forward publish tweet pay charge")],
  [
    "write",
    words(
      "write edit multiedit create update delete remove add insert append set put patch replace save move " +
        "rename modify cancel book reserve upload apply archive",
    ),
  ],
  ["poll", words("poll wait sleep watch await")],
  ["read", words("get read list search find fetch lookup look grep glob view show describe retrieve ls cat")],
];

const STATE_NOUNS = words("status progress health");
/** A read of one of these gives something else each time. */
const MOVING_NOUNS = words(
  "next more random current latest new unread now time output logs screenshot snapshot",
);

/** A guess for a tool that declares no kind. The first verb in its name decides. */
export function guessToolKind(tool: string): ToolKind {
  const name = wordsOfName(tool);
  const kind = name.map((word) => VERBS.find(([, verbs]) => verbs.has(word))?.[0]).find(Boolean) ?? "auto";
  if (kind !== "read" && kind !== "auto") return kind;
  if (name.some((word) => STATE_NOUNS.has(word))) return "poll";
  return name.some((word) => MOVING_NOUNS.has(word)) ? "auto" : kind;
}

const PAUSES = words("sleep wait pause delay");

export function isPauseTool(tool: string): boolean {
  return wordsOfName(tool).some((word) => PAUSES.has(word));
}
