import type { IncomingMessage } from "node:http";
import { hintsIn } from "../../formats/conversations/hints.ts";
import { Marks } from "../../formats/conversations/marks.ts";
import { outlineOfRequest, type Outline } from "../../formats/conversations/outline.ts";
import { objectOf, stringOf } from "../../formats/import/fields.ts";
import type { LoggedPrompt } from "../../formats/import/messages/history.ts";
import { readMessages } from "../../formats/import/messages/message.ts";
import { requestItems } from "../../formats/import/messages/request.ts";
import { isObject, parseJson, type JsonObject } from "../../run/json.ts";
import type { Redact } from "../../run/secrets.ts";
import { DIGESTS } from "./digest.ts";
import { parseExact } from "./exact-json.ts";
import type { Route } from "./route.ts";
import type { Demands, Wire } from "./wires/wire.ts";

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
  prompt: LoggedPrompt;
  outline: Outline;
  demands: Demands;
  marks: Marks;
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
  const body = redact(parseJson(text));
  if (!isObject(body)) return "is not a JSON object";
  const messages = readMessages(requestItems(body));
  const outline = outlineOfRequest(body, messages);
  const demands = wire.demandsOf(body);
  if (demands.obstacle) return demands.obstacle;
  if (messages.length === 0 && !outline.link && !body.prompt) return "has no messages";
  const model = stringOf(body.model) ?? deployment ?? "unknown";
  const hints = hintsIn((name) => message.headers[name]?.toString());
  const name = hints.name && redact(hints.name);
  return {
    wire,
    upstream,
    text,
    editable: () => objectOf(parseExact(text)),
    body,
    model,
    prompt: { messages, joinsReplies: wire.joinsReplies, isContinuation: outline.link !== undefined },
    outline,
    demands,
    marks: new Marks(outline, { ...hints, name, model, tools: demands.tools }, DIGESTS),
    redact,
  };
}
