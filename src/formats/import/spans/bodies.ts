/**
 * OpenInference writes a model call twice: as the request and response themselves, and as an attribute for each field
 * of each message. The second form leaves out empty arguments, and some 15 steps fill a span's room for attributes.
 * So the first is read wherever all of it is understood.
 */
import type { Json } from "../../../run/json.ts";
import { objectOf, unwrapped } from "../fields.ts";
import { automaticCallsIn } from "../messages/blocks/gemini.ts";
import { isResponse, readMessage, readMessages } from "../messages/message.ts";
import { isRequest, requestItems } from "../messages/request.ts";
import { generationIn, replyOf } from "./content.ts";

export function bodiesOf(input: Json | undefined, output: Json | undefined) {
  const [request = null, response] = [unwrapped(input), responseIn(output)];
  const prompt = isRequest(request) ? requestItems(request) : undefined;
  const earlier = replyOf(automaticCallsIn(response ?? null));
  return {
    prompt: prompt && isUnderstood(prompt) ? prompt : undefined,
    reply: response && isUnderstood([response]) ? replyOf(response).slice(earlier.length) : undefined,
    earlier,
    usage: readMessage(response)?.usage ?? null,
  };
}

/** A provider's response, or the message in LangChain's or Google ADK's. */
function responseIn(output: Json | undefined): Json | undefined {
  const body = objectOf(unwrapped(output));
  if (isResponse(body)) return body;
  return objectOf(body.content).parts ? { ...body, candidates: [body] } : generationIn(body)?.message;
}

function isUnderstood(messages: Json[]): boolean {
  return readMessages(messages).every(({ parts }) => parts.every(({ type }) => type !== "unread"));
}
