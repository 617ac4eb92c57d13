import type { IncomingMessage } from "node:http";
import { objectOf, stringOf } from "../../formats/import/fields.ts";
import type { Prompt } from "../../formats/import/messages/history.ts";
import { readMessages } from "../../formats/import/messages/message.ts";
import { requestItems } from "../../formats/import/messages/request.ts";
import { outlineOf, type Outline } from "../../formats/import/messages/threads.ts";
import { isObject, parseJson, type JsonObject } from "../../run/json.ts";
import type { Redact } from "../../run/secrets.ts";
import { parseExact } from "./exact-json.ts";
import type { Route } from "./route.ts";
import type { Demands, Wire } from "./wires/wire.ts";

/** Claude Code's, Codex's and opencode's. A sub-agent of opencode has a session of its own, and names its parent's. */
const SESSION_HEADERS = [
  "x-claude-code-session-id",
  "session-id",
  "session_id",
  "x-parent-session-id",
  "x-session-affinity",
];
const THREAD_HEADERS = ["x-claude-code-agent-id", "thread-id", "x-session-affinity"];

/** A request for a model call, read once. */
export interface ClientRequest {
  wire: Wire;
  upstream: URL;
  /** The body as it came. Only this and `editable` may hold a key. */
  text: string;
  /** A fresh copy of the body, to be changed and sent on. */
  editable(): JsonObject;
  body: JsonObject;
  model: string;
  prompt: Prompt;
  outline: Outline;
  demands: Demands;
  /** The user's name for the run. */
  name: string | undefined;
  session: string | undefined;
  thread: string | undefined;
  /** The client says that it is no step of the task, as a request for a title or a summary is not. */
  isAside: boolean;
  /** The client says that it has sent this before. Not every client does. */
  isRetry: boolean;
  /** The client says that it has not. */
  isFirstTry: boolean;
  redact: Redact;
}

/** Gives the reason where the request cannot be followed, to follow "it". */
export function readRequest(
  message: IncomingMessage,
  { upstream, deployment }: Route,
  wire: Wire,
  text: string,
  redact: Redact,
): ClientRequest | string {
  const header = (...names: string[]) => names.map((name) => message.headers[name]?.toString()).find(Boolean);
  const body = redact(parseJson(text));
  if (!isObject(body)) return "is not a JSON object";
  const messages = readMessages(requestItems(body));
  const outline = outlineOf(body, messages);
  const demands = wire.demandsOf(body);
  if (demands.obstacle) return demands.obstacle;
  if (messages.length === 0 && !outline.link && !body.prompt) return "has no messages";
  const name = header("x-loopscope-run");
  return {
    wire,
    upstream,
    text,
    editable: () => objectOf(parseExact(text)),
    body,
    model: stringOf(body.model) ?? deployment ?? "unknown",
    prompt: { messages, joinsReplies: wire.joinsReplies, isContinuation: outline.link !== undefined },
    outline,
    demands,
    name: name && redact(name),
    session: header(...SESSION_HEADERS),
    thread: header(...THREAD_HEADERS),
    isAside: /^(compaction|auxiliary)$/.test(header("x-claude-code-request-class") ?? ""),
    isRetry: Number(header("x-stainless-retry-count")) > 0,
    isFirstTry: header("x-stainless-retry-count") === "0",
    redact,
  };
}
