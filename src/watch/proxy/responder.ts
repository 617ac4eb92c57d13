import { speakerOf } from "../../engine/harness/read.ts";
import { stringOf } from "../../formats/import/fields.ts";
import { joinedText } from "../../formats/import/messages/parts.ts";
import type { JsonObject } from "../../run/json.ts";
import { endOf } from "../../run/run.ts";
import { BUDGET } from "./budget.ts";
import type { ClientRequest } from "./client-request.ts";
import { plainHead, type Client } from "./client.ts";
import { stringifyExact } from "./exact-json.ts";
import { GO_ON_ANYWAY, holdsForTheRun } from "./lifting.ts";
import type { OpenCall } from "./memo.ts";
import { ModelCalls } from "./model-calls.ts";
import { NO_OUTPUT_TOOL, outputToolOf, takesPlainText } from "./output-tool.ts";
import type { Answer } from "./relay.ts";
import { readReply } from "./reply.ts";
import { RunLog } from "./run-log.ts";
import { isOfBytes } from "./upstream.ts";
import { WatchedRun } from "./watched-run.ts";
import { RESPONSES } from "./wires/responses.ts";
import type { Refusal } from "./wires/wire.ts";

/** Sends the response. The run is saved before this is called. */
export type Respond = () => Promise<void> | void;

const MOST_TIMES_TOLD = 2;

function howToGoOn(log: RunLog): string {
  if (log.stop?.guard === BUDGET) return "To go on, start loopscope watch again with a larger --budget.";
  return holdsForTheRun(log)
    ? "To go on, raise that limit in the policy, and send another message."
    : `To go on, say what to do instead, or say "${GO_ON_ANYWAY}".`;
}

/** Makes the one response that a client gets, out of however many replies the model gave. */
export class Responder {
  /** The request for the next call, where it differs from the client's. */
  request: JsonObject | undefined;
  /** The blocks that the client gets of a first reply that was cut off, or whose calls were all withheld. */
  opening: JsonObject[] = [];
  /** The latest reply unless it was cut off, and the calls that were withheld from it. */
  latest: { body: JsonObject | undefined; refusals: Refusal[] } | undefined;
  readonly #run: WatchedRun;
  readonly #asked: ClientRequest;
  readonly #client: Client;
  readonly #calls: ModelCalls;

  constructor(run: WatchedRun, asked: ClientRequest, client: Client, calls: ModelCalls) {
    [this.#run, this.#asked, this.#client, this.#calls] = [run, asked, client, calls];
  }

  unchanged(answer: Answer): Respond {
    return () => this.#client.send(answer.head, answer.unsent);
  }

  /** The client gets the upstream's own error where it can still take one. */
  failed(answer: Answer | Error, message: string): Respond {
    const client = this.#client;
    if (
      !(answer instanceof Error) &&
      (answer === this.#calls.first || (!client.hasStarted && !answer.assembly))
    )
      return this.unchanged(answer);
    return () => client.fail(502, "upstream_failed", message);
  }

  /** The run is stopped, and the model gave no answer. */
  stopped(): Respond {
    const { log, memo } = this.#run;
    log.end();
    // The client never got the forced answer, and asks again.
    const answer = this.#asked.marks.hints.isRetry && endOf(log.supervisor.events)?.answer.text;
    if (answer) return this.inOwnWords(answer);
    const { reason = "", guard = null, evidence } = log.stop ?? {};
    const lacksTool = this.#asked.demands.mustCall && !outputToolOf(this.#asked, log.supervisor.policy);
    const said = `Loopscope stopped this run. ${evidence?.sentence}${lacksTool ? ` ${NO_OUTPUT_TOOL}` : ""}`;
    // A stream that was cut off in the middle of a block cannot take another.
    const isOwed = this.latest !== undefined || (memo.owesReply && !this.#client.hasStarted);
    memo.owesReply = false;
    if ((isOwed || !this.#client.hasStarted) && this.#mayBePerson())
      return this.inOwnWords(`${said} ${howToGoOn(log)}`);
    return isOwed
      ? this.inOwnWords(said)
      : this.#refuse(said, { run: log.run.id, reason, guard, evidence: evidence ?? null });
  }

  /**
   * A person must get words, and a coding agent takes an error for a reason to switch its features off. A program that
   * keeps prodding gets an error in the end, or it would go round for ever.
   */
  #mayBePerson(): boolean {
    const { marks, prompt } = this.#asked;
    if (!takesPlainText(this.#asked)) return false;
    const last = prompt.messages.at(-1);
    const hasSpoken =
      marks.follows.length > 0 &&
      last?.speaker === "user" &&
      last.parts.every(({ type }) => type !== "result") &&
      speakerOf(joinedText(last.parts)) === "person";
    return marks.hints.session !== undefined || (hasSpoken && (this.#run.timesTold += 1) <= MOST_TIMES_TOLD);
  }

  inOwnWords(text: string): Respond {
    if (!takesPlainText(this.#asked)) return this.#refuse(text, { run: this.#run.log.run.id });
    return this.rewritten([...this.opening, this.#asked.wire.textBlock(text)]);
  }

  /** Every client takes 400 as final, where some retry 402, 403 and 429. */
  #refuse(message: string, details: JsonObject): Respond {
    return () => this.#client.fail(400, "loopscope_stopped", message, { loopscope: details });
  }

  /** The client never gets the messages that led to a later reply, so reasoning that is bound to them is left out. */
  joined(later: JsonObject[]): JsonObject[] {
    return [...this.opening, ...later.filter((block) => this.#asked.wire.kindOf(block) !== "bound")];
  }

  rewritten(blocks: JsonObject[], open: OpenCall[] = []): Respond {
    const { first } = this.#calls;
    const asked = this.#asked;
    const { wire } = asked;
    const { body: stored, refusals = [] } = this.latest ?? {};
    const id = stringOf(first?.reply?.id);
    const shown = wire.withBlocks({ ...(stored ?? wire.emptyReply(asked.model)), ...(id && { id }) }, blocks);
    const rewrite = (wire === RESPONSES || asked.body.thread !== undefined) && {
      request: this.request ?? asked.body,
      stored,
      refusals,
      opening: this.opening,
      isCut: first?.cutAt !== undefined,
      shown,
    };
    this.#run.deliver(asked, readReply(asked, shown), open, rewrite || undefined);

    const isStream = first ? first.assembly !== undefined : asked.body.stream === true;
    if (isStream && this.#calls.hidesUsage) delete shown.usage;
    const text = isStream ? (first?.assembly ?? wire.assemble()).framesFor(shown) : stringifyExact(shown);
    const { status, headers } = first?.reply ? first.head : plainHead(isStream);
    const head = {
      status,
      headers: Object.fromEntries(Object.entries(headers).filter(([name]) => !isOfBytes(name))),
    };
    return () => this.#client.send(head, { bytes: Buffer.from(text) });
  }
}
