import { setTimeout as sleep } from "node:timers/promises";
import { backOffMs } from "../../agent/clock.ts";
import { retryAfterMs } from "../../agent/models/hosted/retry-after.ts";
import type { Supervisor } from "../../engine/supervisor/supervisor.ts";
import type { JsonObject } from "../../run/json.ts";
import { messageOf } from "../../run/words.ts";
import { chunksOf, type Body } from "./body.ts";
import type { ClientRequest } from "./client-request.ts";
import type { Client } from "./client.ts";
import { stringifyExact } from "./exact-json.ts";
import { takesPlainText } from "./output-tool.ts";
import { relay, type Answer, type Relay } from "./relay.ts";
import type { Send } from "./upstream.ts";
import { askingForUsage, CHAT, lacksUsage } from "./wires/chat.ts";

export interface Line {
  client: Client;
  send: Send;
  /** Aborted when the client hangs up, the run is stopped by hand or the proxy closes. */
  ended: AbortSignal;
  /** The request's body as it came. */
  original: Body;
  maxBytes: number;
  report: (problem: string) => void;
}

/** The client hears nothing while a retry waits, and may give up. */
const LONGEST_WAIT_MS = 30_000;
const SMALL_CAP = 4096;

/** The calls to the upstream that one request of a client leads to. Each gives an error where it got no whole answer. */
export class ModelCalls {
  /** The answer to the client's own request. */
  first: Answer | undefined;
  /** The proxy asks for usage that the client did not, and keeps it from the client. */
  readonly hidesUsage: boolean;
  readonly #asked: ClientRequest;
  readonly #line: Line;
  readonly #supervisor: Supervisor;

  constructor(asked: ClientRequest, line: Line, supervisor: Supervisor) {
    [this.#asked, this.#line, this.#supervisor] = [asked, line, supervisor];
    this.hidesUsage = asked.wire === CHAT && lacksUsage(asked.body);
  }

  /** The client's own call, whose reply reaches the client as it comes. `request` is given where it was edited. */
  async forward(request: JsonObject | undefined, cap?: number): Promise<Answer | Error> {
    const answer = await this.#callWith(cap, request, this.#supervisor.isObserving ? "all" : "text");
    if (!(answer instanceof Error)) this.first = answer;
    return answer;
  }

  /**
   * A call of the proxy's own. The client never sees it, and so cannot retry it. Only a call that was turned away by its
   * status is made again, since that costs nothing.
   */
  async callUnseen(request: JsonObject | undefined, cap?: number): Promise<Answer | Error> {
    const { retries } = this.#supervisor.policy;
    for (let retry = 1; ; retry++) {
      const answer = await this.#callWith(cap, request, "nothing");
      if (answer instanceof Error || !retries || retry > retries.max) return answer;
      const { status, headers } = answer.head;
      const isTransient = status === 408 || status === 429 || status >= 500;
      const asked = retryAfterMs(answer.error ?? "", { "retry-after": String(headers["retry-after"] ?? "") });
      const waitMs = asked ?? backOffMs(retry);
      if (!isTransient || waitMs > LONGEST_WAIT_MS) return answer;
      // Once the signal is aborted, the next call fails at once.
      await sleep(waitMs, undefined, { signal: this.#line.ended }).catch(() => {});
    }
  }

  /** A cap that the client never asked for may be more than its model can give, and is then turned down for free. */
  async #callWith(cap: number | undefined, request: JsonObject | undefined, passes: Relay["passes"]) {
    if (cap === undefined) return this.#call(request, passes);
    const { wire, demands } = this.#asked;
    const call = (tokens: number) =>
      this.#call(wire.withCap(request ?? this.#asked.editable(), tokens), passes);
    const answer = await call(cap);
    const isTooLarge =
      !(answer instanceof Error) && answer.head.status === 400 && /tokens|context/i.test(answer.error ?? "");
    return isTooLarge && !demands.maxOutputTokens && cap > SMALL_CAP ? call(SMALL_CAP) : answer;
  }

  async #call(request: JsonObject | undefined, passes: Relay["passes"]): Promise<Answer | Error> {
    const { client, send, original, maxBytes } = this.#line;
    const { wire, body, upstream } = this.#asked;
    // Half of a structured answer is of no use to the client, and cannot be taken back.
    const mayCut = passes === "text" && takesPlainText(this.#asked);
    const call = async (sent: Body | string, hidesUsage: boolean) =>
      relay(await send(sent), {
        wire,
        client,
        passes,
        shouldCut: mayCut ? (text) => this.#supervisor.shouldCut(text) : undefined,
        hidesUsage,
        maxBytes,
        isStreamAsked: body.stream === true,
        shown: this.first?.assembly,
      });
    try {
      if (this.hidesUsage) {
        const answer = await call(this.#askingForUsage(request), true);
        // Some servers reject the option.
        if (answer.assembly || !/stream_options|include_usage/.test(answer.error ?? "")) return answer;
      }
      return await call(request ? stringifyExact(request) : original, false);
    } catch (error) {
      return unreachable(upstream, error);
    }
  }

  /** Appends to the client's own JSON text if it can, which is quicker and changes no other byte. */
  #askingForUsage(request: JsonObject | undefined): string {
    const { body, text } = this.#asked;
    if (request || "stream_options" in body)
      return stringifyExact(askingForUsage(request ?? this.#asked.editable()));
    const end = text.lastIndexOf("}");
    return `${text.slice(0, end)},"stream_options":{"include_usage":true}${text.slice(end)}`;
  }
}

export function unreachable(upstream: URL, cause: unknown): Error {
  const why = messageOf(cause) || (cause as NodeJS.ErrnoException).code;
  return new Error(`Loopscope got no answer from ${upstream.origin}: ${why}`);
}

/** Reads a stream to its end, so that its connection can be used again. */
export async function drain(body: Body): Promise<void> {
  try {
    for await (const _ of chunksOf(body));
  } catch {
    // The reply was already whole.
  }
}
