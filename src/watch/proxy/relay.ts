/** Makes one call to the upstream and reads its reply, passing on to the client what may be passed on at once. */
import type { IncomingMessage } from "node:http";
import { objectOf, stringOf } from "../../formats/import/fields.ts";
import { isObject, type Json, type JsonObject } from "../../run/json.ts";
import { decoded, readUpTo, textOf, type Body } from "./body.ts";
import { headOf, type Client, type Head } from "./client.ts";
import { parseExact } from "./exact-json.ts";
import { dataOf, FrameSplitter } from "./sse.ts";
import type { Assembly, EventKind, Wire } from "./wires/wire.ts";

export interface Relay {
  wire: Wire;
  client: Client;
  isStreamAsked: boolean;
  /** How much of a stream the client gets as it comes. */
  passes: "all" | "text" | "nothing";
  /** Whether to end a stream at this text. It is asked only while the client has had all of the stream. */
  shouldCut?: (textSoFar: string) => boolean;
  /** The proxy asked for the usage, and the client did not. */
  hidesUsage: boolean;
  /** The stream that the client is already reading, for a call that follows it. */
  shown: Assembly | undefined;
  maxBytes: number;
}

/** What the upstream answered. With neither a reply nor an error, it could not be understood. */
export interface Answer {
  head: Head;
  /** The part of the answer that the client has not been sent yet. */
  unsent: Body;
  reply?: JsonObject;
  error?: string;
  /** Of a stream. */
  assembly?: Assembly;
  /** The text at which the proxy ended the stream. */
  cutAt?: string;
}

export function relay(response: IncomingMessage, options: Relay): Promise<Answer> {
  const type = response.headers["content-type"];
  // ChatGPT's backend names no type.
  const isStream = type ? type.includes("event-stream") : options.isStreamAsked;
  return (isStream && response.statusCode === 200 ? relayStream : relayWhole)(response, options);
}

async function relayWhole(response: IncomingMessage, { wire, maxBytes }: Relay): Promise<Answer> {
  const head = headOf(response);
  const unsent = await readUpTo(response, maxBytes);
  const text = (await textOf(unsent, response.headers["content-encoding"], maxBytes)) ?? "";
  const body = objectOf(parseExact(text));
  if (head.status >= 300) return { head, unsent, error: `${head.status}: ${errorIn(body) ?? text}`.trim() };
  return wire.isReply(body) ? { head, unsent, reply: body } : { head, unsent, error: errorIn(body) };
}

async function relayStream(response: IncomingMessage, options: Relay): Promise<Answer> {
  const { wire, client, passes, shouldCut, hidesUsage, maxBytes } = options;
  const head = headOf(response, { isRewritten: true });
  const chunks: AsyncIterator<Buffer> = decoded(response, response.headers["content-encoding"])[
    Symbol.asyncIterator
  ]();
  const assembly = wire.assemble();
  const splitter = new FrameSplitter();
  const [held, last]: [Buffer[], Buffer[]] = [[], []];
  let rest: Body["rest"] = { [Symbol.asyncIterator]: () => chunks };
  let error: string | undefined;
  let cutAt: string | undefined;

  function kindOf(frame: Buffer): EventKind {
    const data = dataOf(frame);
    if (data === "[DONE]") return (assembly.finish?.(), "end");
    const event = parseExact(data);
    error = isObject(event) ? errorIn(event) : undefined;
    return error ? "end" : isObject(event) ? assembly.add(event) : "text";
  }

  async function pass(frames: Buffer[]): Promise<void> {
    const ready: Buffer[] = [];
    for (const frame of frames) {
      const kind = last.length > 0 ? "end" : kindOf(frame);
      if (kind === "usage" && hidesUsage) continue;
      const goesNow = passes === "all" || (passes === "text" && kind === "text");
      (kind === "end" ? last : goesNow ? ready : held).push(frame);
      if (kind !== "text" || held.length > 0 || !shouldCut?.(assembly.text)) continue;
      cutAt = assembly.text;
      ready.push(Buffer.from(assembly.cut()));
      response.destroy();
      break;
    }
    if (ready.length > 0) {
      client.start(head);
      await client.write(Buffer.concat(ready));
    } else if (passes !== "all" && last.length === 0) {
      const shown = passes === "text" ? assembly : (options.shown ?? wire.assemble());
      await client.keepAlive(head, () => shown.keepAlive());
    }
  }

  let size = 0;
  try {
    if (passes === "all") client.open(head);
    while (last.length === 0 && cutAt === undefined && size <= maxBytes) {
      const { done, value } = await chunks.next();
      await pass(done ? [splitter.flush()] : splitter.push(value));
      if (done) break;
      size += value.length;
    }
  } catch (cause) {
    rest = { [Symbol.asyncIterator]: () => ({ next: () => Promise.reject(cause) }) };
    if (!assembly.reply) error = "The stream broke off.";
  }
  const reply = error ? undefined : assembly.reply;
  if (!reply && size <= maxBytes && held.length > 0) error ??= "The stream ended before the reply was whole.";
  if (cutAt !== undefined) return { head, unsent: { bytes: Buffer.alloc(0) }, reply, assembly, cutAt };
  // A client may run a call from a stream that then fails, so calls that the guards never saw stay behind.
  const bytes = Buffer.concat([...(error ? [] : held), ...last, splitter.flush()]);
  return { head, unsent: { bytes, rest }, reply, error, assembly };
}

function errorIn(body: JsonObject): string | undefined {
  const error: Json | undefined =
    body.error ?? objectOf(body.response).error ?? (body.type === "error" && body);
  if (!error) return undefined;
  return stringOf(objectOf(error).message) ?? stringOf(error) ?? JSON.stringify(error);
}
