/** WebLLM's own engine, with its queue, its interrupt and its reuse of the cache, around a scripted model. */
import { setImmediate } from "node:timers/promises";
import { MLCEngine } from "@mlc-ai/web-llm";
import { CONTEXT_WINDOW_TOKENS } from "../catalogue.ts";

const TEMPLATE = { roles: { user: "user", assistant: "assistant" }, seps: ["\n"] };
/** The marks that a chat template puts round each message. */
const FRAMING_TOKENS = 5;

/** Like Qwen's tokenizer, this gives each digit a token of its own. */
export const tokensIn = (text) => text.match(/ ?\p{L}+| ?[^\p{L}\d\s]{1,3}|\s|\d/gu) ?? [];

const named = (name, message) => Object.assign(new Error(message), { name });

/**
 * `script` gets the messages, as `[role, name, text]`, and the request's number. It gives the text to write, and the
 * prompt counts as being read until it has done so.
 */
export class StandInEngine extends MLCEngine {
  /** For each request that the model began: the tokens that it read, found in its cache and wrote. */
  rounds = [];
  pipeline;

  constructor(script) {
    super();
    this.script = script;
  }

  async reloadInternal() {
    this.pipeline = new Pipeline(this);
    this.loadedModelIdToLock.set("model", lock());
    this.initProgressCallback?.({ progress: 1, timeElapsed: 1, text: "Finish loading on WebGPU" });
  }

  /** The engine answers the loss of its device by unloading the model. */
  loseDevice() {
    this.pipeline = undefined;
  }

  getLLMStates(request) {
    if (!this.pipeline) return super.getLLMStates(request);
    return ["model", this.pipeline, { conv_template: TEMPLATE }];
  }
}

function lock() {
  const waiting = [];
  let isHeld = false;
  return {
    acquire: () => (isHeld ? new Promise((resolve) => waiting.push(resolve)) : (isHeld = true)),
    release: () => (waiting.length > 0 ? waiting.shift()() : (isHeld = false)),
  };
}

class Pipeline {
  conversation = { messages: [] };
  cachedTokens = 0;

  constructor(engine) {
    this.engine = engine;
  }

  async prefillStep(input, role, _name, config) {
    const { conversation, engine, cachedTokens } = this;
    conversation.appendMessage(role, input);
    const texts = [conversation.override_system_message, ...conversation.messages.map(([, , text]) => text)];
    const read = (cachedTokens > 0 ? [input] : texts).reduce(
      (sum, text) => sum + tokensIn(text).length + FRAMING_TOKENS,
      0,
    );
    if (cachedTokens + read > CONTEXT_WINDOW_TOKENS)
      throw named("ContextWindowSizeExceededError", "Too long.");

    this.round = { read, cached: cachedTokens, wrote: 0, config };
    this.message = config.enable_thinking === false ? "<think>\n\n</think>\n\n" : "";
    this.finishReason = undefined;
    this.cachedTokens += read;
    this.toWrite = tokensIn(await engine.script(conversation.messages, engine.rounds.push(this.round) - 1));
    this.#write();
  }

  async decodeStep() {
    await setImmediate();
    this.cachedTokens += 1;
    this.#write();
  }

  #write() {
    const token = this.toWrite[this.round.wrote++];
    this.message += token ?? "";
    if (token === undefined) this.triggerStop("stop");
    else if (this.round.wrote >= this.round.config.max_tokens) this.triggerStop("length");
  }

  triggerStop(reason = "abort") {
    this.finishReason = reason;
    this.conversation.appendMessage("assistant", this.message);
  }

  resetChat = () => (this.cachedTokens = 0);
  setConversation = (conversation) => (this.conversation = conversation);
  getConversationObject = () => this.conversation;
  stopped = () => this.finishReason !== undefined;
  getFinishReason = () => this.finishReason;
  getMessage = () => this.message;
  getCurRoundPrefillTotalTokens = () => this.round.read;
  getCurRoundCompletionTotalTokens = () => this.round.wrote;
  getCurRoundDecodingTotalTokens = () => this.round.wrote - 1;
  getCurRoundPrefillTotalTime = () => 1;
  getCurRoundDecodingTotalTime = () => 1;
  getCurRoundPrefillTokensPerSec = () => 1;
  getCurRoundDecodingTokensPerSec = () => 1;
  getCurRoundGrammarInitTotalTime = () => 1;
  getCurRoundGrammarPerTokenTotalTime = () => 1;
}
