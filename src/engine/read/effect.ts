/** What a call appears to do, from its tool's name and its arguments. A declared kind overrules it. */
import type { Effect } from "../../run/facts.ts";
import { isObject, type Json, type JsonObject } from "../../run/json.ts";
import { callsInScript } from "../harness/read.ts";
import { guessFromName } from "./tool-name.ts";

const STARTS = String.raw`(?:^|[;&|\n][ \t]*|\bsudo\s+)`;

const WRITES = new RegExp(
  [
    String.raw`\b(?:sed|perl)\s+(?:-\w+\s+)*-\w*i`,
    String.raw`\s>>?\s*(?!/dev/)[\w./~"']*[a-z]`,
    `${STARTS}(?:tee|mv|cp|rm|mkdir|touch|chmod|chown|ln|patch|apply_patch)\\s`,
    String.raw`\bgit\s+(?:apply|commit|checkout|switch|restore|reset|merge|rebase|stash|add|pull)\b`,
    String.raw`\b(?:pip3?|npm|pnpm|yarn|apt(?:-get)?|cargo|conda|brew)\s+(?:install|uninstall|add|remove)\b`,
    String.raw`\.write(?:_text|lines)?\(`,
    String.raw`^\s*(?:insert\s+into|update\s+\S+\s+set|delete\s+from|(?:create|alter|drop)\s+\w)`,
  ].join("|"),
  "i",
);
const PAUSES = new RegExp(`${STARTS}(?:sleep|start-sleep)\\s+[\\d-]`, "i");
const KEY_COMMANDS = /\b(?:xdotool key|send-keys|input keyevent|keyboard[._]press)\b/;
const READS =
  /^\s*(?:cd \S+ && )?(?:ls|cat|grep|rg|find|head|tail|sed|awk|wc|du|diff|nl|stat|which|git (?:status|log|diff|show)|show|describe)\b/i;

/** Terminals are told to wait for more output by typing nothing. */
const TYPED_KEYS = ["command", "cmd", "chars", "keystrokes"];
const PRESSES = /^(?:key|keypress|press|hotkey|scroll)$/;
const LOOKS = /^(?:screenshot|snapshot)$/;

const LOG_FILE = /\.(?:log|out|output)["']?$/;
const STRING_FIELD = /\b(cmd|chars)["']?\s*:\s*(["'`])((?:\\.|(?!\2)[^\\]){0,2000})/g;

/** `subjects` are the values that say what the call is about, such as a shell's command. */
export function guessEffect(tool: string, args: Json, subjects: readonly string[]): Effect {
  const effect = effectOfScript(args) ?? effectOfCall(tool, isObject(args) ? args : {}, subjects);
  return effect === "read" && subjects.some((subject) => LOG_FILE.test(subject)) ? "follow" : effect;
}

/** A script does what the tools that it calls do. */
function effectOfScript(args: Json): Effect | undefined {
  const effects = new Set(
    callsInScript(typeof args === "string" ? args : "").map(({ tool, rest }) => {
      const typed = [...rest.matchAll(STRING_FIELD)].map(([, key = "", , text = ""]) => [key, text] as const);
      return guessEffect(
        tool,
        Object.fromEntries(typed),
        typed.map(([, text]) => text.replaceAll("\\n", "\n")),
      );
    }),
  );
  const [only, another] = effects;
  return another ? (effects.has("write") ? "write" : "unknown") : only;
}

function effectOfCall(tool: string, fields: JsonObject, subjects: readonly string[]): Effect {
  const typed = TYPED_KEYS.map((key) => fields[key]).filter((text) => typeof text === "string");
  const typesNothing = typed.length > 0 ? typed.some((text) => text.trim() === "") : tool.endsWith("_stdin");
  if (typesNothing) return "watch";
  const { kind, effect } = guessFromName(tool);
  if (effect) return effect;
  if (kind !== "auto") return kind === "write" || kind === "send" ? "write" : "read";

  // One tool may work a whole computer, with `{ action: "key" }` or `{ key: "Tab" }`.
  const action =
    typeof fields.action === "string" ? fields.action : "key" in fields || "keys" in fields ? "key" : "";
  if (PRESSES.test(action)) return "press";
  if (LOOKS.test(action)) return "watch";
  return action === "wait" ? "pause" : effectOfCommand(subjects.join(" "));
}

function effectOfCommand(line: string): Effect {
  const command = line.replace(/^(?:\S*\/)?(?:ba|z)?sh -l?c /, "");
  // In a query, ">" compares and does not redirect.
  if (/^\s*select\b/i.test(command)) return "read";
  if (WRITES.test(command)) return "write";
  if (KEY_COMMANDS.test(command)) return "press";
  if (PAUSES.test(command)) return "pause";
  return READS.test(command) ? "read" : "unknown";
}
