/** Some servers and gateways ignore `stream: true`. The SDK would read their reply as an empty stream. */
import * as z from "zod";
import { isObject, parseJson } from "../../../run/json.ts";
import { endpointFetch } from "./endpoint.ts";

export class NotAStreamError extends Error {
  constructor(kind: string) {
    super(
      `The server sent ${kind} where a streamed reply was expected. Check the provider, and the base URL, which often ends in /v1.`,
    );
  }
}

const completion = z.looseObject({
  choices: z.array(
    z.looseObject({
      message: z.looseObject({ tool_calls: z.array(z.looseObject({})).nullish() }),
      finish_reason: z.string().nullish(),
    }),
  ),
});

/** Gives a plain chat completion, or a plain error, to the SDK as a stream of one chunk. */
export const streamingFetch: typeof fetch = async (input, init) => {
  const response = await endpointFetch(input, init);
  if (!response.ok || !/application\/json|text\/html/i.test(response.headers.get("content-type") ?? ""))
    return response;
  const text = await response.text();
  const isMislabelledStream = /^(data|event):/m.test(text);
  const events = isMislabelledStream ? text : `data: ${JSON.stringify(asChunk(parseJson(text)))}\n\n`;
  return new Response(events, { headers: { "content-type": "text/event-stream" } });
};

function asChunk(body: unknown): object {
  if (isObject(body) && body.error) return body;
  const { data } = completion.safeParse(body);
  if (!data) throw new NotAStreamError(isObject(body) ? "plain JSON" : "a web page or other text");
  const choices = data.choices.map(({ message, finish_reason: reason }) => ({
    delta: { ...message, tool_calls: message.tool_calls?.map((call, index) => ({ ...call, index })) },
    finish_reason: reason ?? "stop",
  }));
  return { ...data, choices };
}
