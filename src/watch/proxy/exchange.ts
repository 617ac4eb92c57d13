import { asText } from "../../run/json.ts";
import { clip } from "../../run/words.ts";
import type { ClientRequest } from "./client-request.ts";
import { drain, ModelCalls, type Line } from "./model-calls.ts";
import { isCallAsText, outputToolOf } from "./output-tool.ts";
import type { Answer } from "./relay.ts";
import { readReply } from "./reply.ts";
import { Responder, type Respond } from "./responder.ts";
import type { WatchedRun } from "./watched-run.ts";
import type { ToolChoice } from "./wires/wire.ts";

/** A model that asks only for withheld calls this often is asked no more. By default a guard stops it sooner. */
const MOST_STEPS = 5;
const ERROR_CHARS = 2000;

/**
 * Answers one request. That takes one model call unless all of a reply's tool calls are withheld. The model is then
 * asked again with their refusals as results, or for a forced answer, and the client gets the replies as one.
 */
export class Exchange {
  readonly #run: WatchedRun;
  readonly #asked: ClientRequest;
  readonly #line: Line;
  readonly #calls: ModelCalls;
  readonly #response: Responder;

  constructor(run: WatchedRun, asked: ClientRequest, line: Line) {
    [this.#run, this.#asked, this.#line] = [run, asked, line];
    this.#calls = new ModelCalls(asked, line, run.log.supervisor);
    this.#response = new Responder(run, asked, line.client, this.#calls);
  }

  /** The upstream's answer as it came, for where watching it has failed. */
  get unwatched(): Respond | undefined {
    const { first } = this.#calls;
    return first && this.#response.unchanged(first);
  }

  async answer(): Promise<Respond> {
    const [run, asked, calls, response] = [this.#run, this.#asked, this.#calls, this.#response];
    const { wire } = asked;
    response.request = run.edited(asked);

    for (let step = 1; await run.beginStep(asked, this.#line.ended); step++) {
      const { cap } = run;
      const answer = await (step === 1
        ? calls.forward(response.request, cap?.tokens)
        : calls.callUnseen(response.request, cap?.tokens));
      if (run.log.hasEnded) break;
      if (answer instanceof Error || !answer.reply)
        return response.failed(answer, this.#recordFailure(answer));
      if (answer.cutAt !== undefined) {
        run.takeCut(asked.redact(answer.cutAt));
        response.opening = wire.blocksOf(answer.reply);
        response.latest = { body: undefined, refusals: [] };
        break;
      }

      const reply = readReply(asked, answer.reply);
      if (cap && wire.isCutShort(reply.body)) {
        run.takeCapped(asked, reply, cap);
        if (run.log.supervisor.isObserving) {
          run.deliver(asked, reply, []);
          return response.unchanged(answer);
        }
        void drain(answer.unsent);
        if (step === 1)
          response.opening = wire.blocksOf(reply.body).filter((block) => wire.kindOf(block) !== "call");
        response.latest = { body: undefined, refusals: [] };
        break;
      }

      const { refusals, open } = run.judge(asked, reply);
      if (step === 1 && refusals.length === 0) {
        // A reply that stops the run and calls no tool, such as one that repeats itself, is the last word.
        if (run.log.stop) run.log.end(undefined, { kind: "partial", text: reply.text, checked: false });
        run.deliver(asked, reply, open);
        return response.unchanged(answer);
      }

      void drain(answer.unsent);
      response.latest = { body: reply.body, refusals };
      const kept = wire.blocksOf(reply.body).filter((block) => !refusals.some((one) => one.block === block));
      if (refusals.length === 0 || open.length > 0)
        return response.rewritten(step === 1 ? kept : response.joined(kept), open);
      // Text before the answer would spoil its schema, but what has streamed cannot be taken back.
      const dropsText = asked.demands.hasSchema && !answer.assembly;
      if (step === 1) response.opening = kept.filter((block) => !dropsText || wire.kindOf(block) !== "text");
      response.request = wire.withRefusals(response.request ?? asked.editable(), reply.body, refusals);
      if (step === MOST_STEPS && !run.log.stop)
        return response.inOwnWords(refusals.map(({ text }) => text).join("\n"));
    }
    return (await this.#forcedAnswer()) ?? response.stopped();
  }

  /** Asks in each of the wire's ways in turn, until the model answers and does not only call tools again. */
  async #forcedAnswer(): Promise<Respond | undefined> {
    const { supervisor } = this.#run.log;
    const name = outputToolOf(this.#asked, supervisor.policy);
    if ((this.#asked.demands.mustCall && !name) || supervisor.state.hasTriedForcedAnswer) return undefined;
    for (const choice of name ? [{ name }] : this.#asked.wire.waysToForbidTools) {
      const answered = await this.#askForAnswer(choice);
      if (answered !== "called") return answered;
    }
    return undefined;
  }

  async #askForAnswer(choice: ToolChoice): Promise<Respond | "called" | undefined> {
    const [run, asked, calls, response] = [this.#run, this.#asked, this.#calls, this.#response];
    const { wire } = asked;
    const instruction = await run.beginForcedAnswer(asked, this.#line.ended);
    if (instruction === undefined) return undefined;

    const name = typeof choice === "string" ? undefined : choice.name;
    const request = response.request ?? asked.editable();
    const told = name
      ? `${instruction} The one exception is ${name}: give the answer by calling it.`
      : instruction;
    const ask = (how: ToolChoice) =>
      calls.callUnseen(wire.withInstruction(request, told, how), run.cap?.tokens);
    let answer = await ask(choice);
    // Some models cannot be made to call a tool.
    if (name && !(answer instanceof Error) && answer.head.status === 400) answer = await ask("auto");
    if (run.log.hasEnded) return undefined;
    if (answer instanceof Error || !answer.reply) return void this.#recordFailure(answer);

    void drain(answer.unsent);
    const reply = readReply(asked, answer.reply);
    const output = reply.calls.find(({ tool, block }) => tool === name && block);
    const others = reply.calls.flatMap(({ block }) => (block && block !== output?.block ? [block] : []));
    // Words beside a call only announce it, unless the model was left no other way.
    const mayAskAgain = !name && others.length > 0 && choice !== wire.waysToForbidTools.at(-1);
    const said = mayAskAgain || isCallAsText(asked, reply.text) ? "" : reply.text.trim();
    const text = output ? asText(output.args) : said;
    run.takeAnswer(asked, reply, text);
    const refusals = others.map((block) => ({ block, text: "Not run." }));
    response.latest = { body: reply.body, refusals };
    if (mayAskAgain) {
      if (request.thread) response.request = wire.withRefusals(request, reply.body, refusals);
      return "called";
    }
    if (!output && (text === "" || asked.demands.mustCall)) return undefined;
    return response.rewritten(
      response.joined(wire.blocksOf(reply.body).filter((block) => !others.includes(block))),
    );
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
}
