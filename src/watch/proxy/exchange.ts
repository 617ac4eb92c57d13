import { stringOf } from "../../formats/import/fields.ts";
import { asText, type JsonObject } from "../../run/json.ts";
import { endOf } from "../../run/run.ts";
import { clip, messageOf } from "../../run/words.ts";
import { chunksOf, type Body } from "./body.ts";
import type { ClientRequest } from "./client-request.ts";
import { plainHead, type Client } from "./client.ts";
import { stringifyExact } from "./exact-json.ts";
import type { Judged } from "./judge-calls.ts";
import type { Marks } from "./marks.ts";
import { isCallAsText, NO_OUTPUT_TOOL, outputToolOf, takesPlainText } from "./output-tool.ts";
import { relay, type Answer, type Relay } from "./relay.ts";
import { readReply } from "./reply.ts";
import { withRetries } from "./retry.ts";
import { isOfBytes, type Send } from "./upstream.ts";
import type { WatchedRun } from "./watched-run.ts";
import { askingForUsage, CHAT, lacksUsage } from "./wires/chat.ts";
import { RESPONSES } from "./wires/responses.ts";
import type { Refusal } from "./wires/wire.ts";

/** A model that asks only for withheld calls this often is asked no more. By default a guard stops it sooner. */
const MOST_STEPS = 5;
const ERROR_CHARS = 2000;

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

/** Sends the response. The run is saved before this is called. */
export type Respond = () => Promise<void> | void;

/**
 * Answers one request. That takes one model call unless all of a reply's tool calls are withheld. The model is then
 * asked again with their refusals as results, or for a forced answer, and the client gets the replies as one.
 */
export class Exchange {
  readonly #run: WatchedRun;
  readonly #asked: ClientRequest;
  readonly #marks: Marks;
  readonly #line: Line;
  readonly #hidesUsage: boolean;
  /** The request for the next call, where it differs from the client's. */
  #request: JsonObject | undefined;
  /** The answer to the client's own request. */
  first: Answer | undefined;
  /** The blocks that the client gets of a first reply that was cut off, or whose calls were all withheld. */
  #opening: JsonObject[] = [];
  /** The latest reply unless it was cut off, and the calls that were withheld from it. */
  #latest: { body: JsonObject | undefined; refusals: Refusal[] } | undefined;

  constructor(run: WatchedRun, asked: ClientRequest, marks: Marks, line: Line) {
    this.#run = run;
    this.#asked = asked;
    this.#marks = marks;
    this.#line = line;
    this.#hidesUsage = asked.wire === CHAT && lacksUsage(asked.body);
  }

  async answer(): Promise<Respond> {
    const [run, asked] = [this.#run, this.#asked];
    const { wire } = asked;
    this.#request = run.edited(asked);

    for (let step = 1; await run.beginStep(); step++) {
      const passes = run.log.supervisor.isObserving ? "all" : "text";
      const answer = await (step === 1 ? this.#call(this.#request, passes) : this.#callUnseen(this.#request));
      if (step === 1 && !(answer instanceof Error)) this.first = answer;
      if (run.log.hasEnded) break;
      if (answer instanceof Error || !answer.reply) return this.#failed(answer);
      if (answer.cutAt !== undefined) {
        run.takeCut(asked.redact(answer.cutAt));
        this.#opening = wire.blocksOf(answer.reply);
        this.#latest = { body: undefined, refusals: [] };
        break;
      }

      const reply = readReply(asked, answer.reply);
      const judged = run.judge(asked, reply);
      const { refusals, open } = judged;
      if (step === 1 && refusals.length === 0) {
        // A reply that stops the run and calls no tool, such as one that repeats itself, is the last word.
        if (run.log.stop) run.log.end(undefined, { kind: "partial", text: reply.text, checked: false });
        run.deliver(this.#marks.ofReply(reply.body, reply.message), open);
        return () => this.#line.client.send(answer.head, answer.unsent);
      }

      void drain(answer.unsent);
      this.#latest = { body: reply.body, refusals };
      const kept = wire.blocksOf(reply.body).filter((block) => !refusals.some((one) => one.block === block));
      if (refusals.length === 0 || open.length > 0)
        return this.#rewritten(step === 1 ? kept : this.#joined(kept), judged);
      // Text before the answer would spoil its schema, but what has streamed cannot be taken back.
      const dropsText = asked.demands.hasSchema && !answer.assembly;
      if (step === 1) this.#opening = kept.filter((block) => !dropsText || wire.kindOf(block) !== "text");
      this.#request = wire.withRefusals(this.#request ?? asked.editable(), reply.body, refusals);
      if (step === MOST_STEPS && !run.log.stop)
        return this.#inOwnWords(refusals.map(({ text }) => text).join("\n"));
    }
    return (await this.#forcedAnswer()) ?? this.#stopped();
  }

  async #forcedAnswer(): Promise<Respond | undefined> {
    const [run, asked] = [this.#run, this.#asked];
    const { wire } = asked;
    const name = outputToolOf(asked, run.log.supervisor.policy);
    if (asked.demands.mustCall && !name) return undefined;
    const instruction = await run.beginForcedAnswer();
    if (instruction === undefined) return undefined;

    const request = this.#request ?? asked.editable();
    const told = name
      ? `${instruction} The one exception is ${name}: give the answer by calling it.`
      : instruction;
    let answer = await this.#callUnseen(wire.withInstruction(request, told, name ? { name } : "none"));
    // Some models cannot be made to call a tool.
    if (name && !(answer instanceof Error) && answer.head.status === 400)
      answer = await this.#callUnseen(wire.withInstruction(request, told, "auto"));
    if (run.log.hasEnded) return undefined;
    if (answer instanceof Error || !answer.reply) return void this.#recordFailure(answer);

    void drain(answer.unsent);
    const reply = readReply(asked, answer.reply);
    const output = reply.calls.find(({ tool, block }) => tool === name && block);
    const others = reply.calls.flatMap(({ block }) => (block && block !== output?.block ? [block] : []));
    const said = isCallAsText(asked, reply.text) ? "" : reply.text.trim();
    const text = output ? asText(output.args) : said;
    run.takeAnswer(asked, reply, text);
    this.#latest = { body: reply.body, refusals: others.map((block) => ({ block, text: "Not run." })) };
    if (!output && (text === "" || asked.demands.mustCall)) return undefined;
    return this.#rewritten(
      this.#joined(wire.blocksOf(reply.body).filter((block) => !others.includes(block))),
    );
  }

  /** The run is stopped, and the model gave no answer. */
  #stopped(): Respond {
    const { log, memo } = this.#run;
    log.end();
    // The client never got the forced answer, and asks again.
    const answer = this.#asked.isRetry && endOf(log.supervisor.events)?.answer.text;
    if (answer) return this.#inOwnWords(answer);
    const { reason = "", guard = null, evidence } = log.stop ?? {};
    const lacksTool = this.#asked.demands.mustCall && !outputToolOf(this.#asked, log.supervisor.policy);
    const said = `Loopscope stopped this run. ${evidence?.sentence}${lacksTool ? ` ${NO_OUTPUT_TOOL}` : ""}`;
    // A stream that was cut off in the middle of a block cannot take another.
    const isOwed = this.#latest !== undefined || (memo.owesReply && !this.#line.client.hasStarted);
    memo.owesReply = false;
    return isOwed
      ? this.#inOwnWords(said)
      : this.#refuse(said, { run: log.id, reason, guard, evidence: evidence ?? null });
  }

  #inOwnWords(text: string): Respond {
    if (!takesPlainText(this.#asked)) return this.#refuse(text, { run: this.#run.log.id });
    return this.#rewritten([...this.#opening, this.#asked.wire.textBlock(text)]);
  }

  /** Every client takes 400 as final, where some retry 402, 403 and 429. */
  #refuse(message: string, details: JsonObject): Respond {
    return () => this.#line.client.fail(400, "loopscope_stopped", message, { loopscope: details });
  }

  /** The client never gets the messages that led to a later reply, so reasoning that is bound to them is left out. */
  #joined(later: JsonObject[]): JsonObject[] {
    return [...this.#opening, ...later.filter((block) => this.#asked.wire.kindOf(block) !== "bound")];
  }

  #rewritten(blocks: JsonObject[], { open }: Pick<Judged, "open"> = { open: [] }): Respond {
    const { first } = this;
    const asked = this.#asked;
    const { wire } = asked;
    const { body: stored, refusals = [] } = this.#latest ?? {};
    const id = stringOf(first?.reply?.id);
    const shown = wire.withBlocks({ ...(stored ?? wire.emptyReply(asked.model)), ...(id && { id }) }, blocks);
    const rewrite = wire === RESPONSES && {
      request: this.#request ?? asked.body,
      stored,
      refusals,
      opening: this.#opening,
      isCut: first?.cutAt !== undefined,
      shown,
    };
    this.#run.deliver(
      this.#marks.ofReply(shown, readReply(asked, shown).message),
      open,
      rewrite || undefined,
    );

    const isStream = first ? first.assembly !== undefined : asked.body.stream === true;
    if (isStream && this.#hidesUsage) delete shown.usage;
    const text = isStream ? (first?.assembly ?? wire.assemble()).framesFor(shown) : stringifyExact(shown);
    const { status, headers } = first?.reply ? first.head : plainHead(isStream);
    const head = {
      status,
      headers: Object.fromEntries(Object.entries(headers).filter(([name]) => !isOfBytes(name))),
    };
    return () => this.#line.client.send(head, { bytes: Buffer.from(text) });
  }

  #failed(answer: Answer | Error): Respond {
    const { client } = this.#line;
    const message = this.#recordFailure(answer);
    if (answer instanceof Error) return () => client.fail(502, "upstream_failed", message);
    const isOwn = answer === this.first || (!client.hasStarted && !answer.assembly);
    return () =>
      isOwn ? client.send(answer.head, answer.unsent) : client.fail(502, "upstream_failed", message);
  }

  #recordFailure(answer: Answer | Error): string {
    const { ended, report } = this.#line;
    const error = answer instanceof Error ? answer.message : answer.error;
    const unread =
      "The upstream's reply was too large or could not be understood, so it was passed on unwatched.";
    const message = clip(
      this.#asked.redact(ended.aborted ? String(ended.reason) : (error ?? unread)),
      ERROR_CHARS,
    );
    if (!ended.aborted && (answer instanceof Error || error === undefined)) report(message);
    this.#run.fail(message, answer instanceof Error ? ended.aborted : answer.head.status < 300);
    return message;
  }

  /** A call of the proxy's own, of which the client gets nothing as it comes. */
  #callUnseen(request: JsonObject | undefined): Promise<Answer | Error> {
    return withRetries(
      () => this.#call(request, "nothing"),
      this.#run.log.supervisor.policy,
      this.#line.ended,
    );
  }

  /** Gives an error where the upstream gave no whole answer. */
  async #call(request: JsonObject | undefined, passes: Relay["passes"]): Promise<Answer | Error> {
    const { client, send, original, maxBytes } = this.#line;
    const { wire, body, upstream } = this.#asked;
    const { supervisor } = this.#run.log;
    // Half of a structured answer is of no use to the client, and cannot be taken back.
    const mayCut = passes === "text" && takesPlainText(this.#asked);
    const call = async (sent: Body | string, hidesUsage: boolean) =>
      relay(await send(sent), {
        wire,
        client,
        passes,
        shouldCut: mayCut ? (text) => supervisor.shouldCut(text) : undefined,
        hidesUsage,
        maxBytes,
        isStreamAsked: body.stream === true,
        shown: this.first?.assembly,
      });
    try {
      if (this.#hidesUsage) {
        const answer = await call(this.#askingForUsage(request), true);
        // Some servers reject the option.
        if (answer.assembly || !/stream_options|include_usage/.test(answer.error ?? "")) return answer;
      }
      return await call(request ? stringifyExact(request) : original, false);
    } catch (error) {
      return unreachable(upstream, error);
    }
  }

  /** Where it can, it adds to the client's own text, which is quicker and changes no other byte. */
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
async function drain(body: Body): Promise<void> {
  try {
    for await (const _ of chunksOf(body));
  } catch {
    // The reply was already whole.
  }
}
