import type { ChatCompletionRequestStreaming } from "@mlc-ai/web-llm";
import { nanoid } from "nanoid";
import { TYPICAL_PRICE, type Price } from "../../../run/prices/price.ts";
import { estimatePromptTokens, estimateTextTokens } from "../../../run/prices/tokens.ts";
import { messageOf } from "../../../run/words.ts";
import type { Fault, Model, ModelContext, ModelRequest, Reply } from "../../ports.ts";
import { withJsonProtocol } from "../json-protocol/json-protocol.ts";
import { samplingOf } from "../sampling.ts";
import { CONTEXT_WINDOW_TOKENS } from "./catalogue.ts";
import type { Generator } from "./generator.ts";

export interface WebLlmSettings {
  name: string;
  price?: Price;
  temperature?: number;
  /** Called when the engine has failed and must be loaded again, as after the loss of its GPU device. */
  onBroken?: (problem: string) => void;
}

/** The engine stops within one token, but not while it reads the prompt. Stop does not wait longer than this for it. */
const WIND_DOWN_MS = 1000;

const ABORTED: Fault = {
  type: "fault",
  message: "The request was aborted.",
  isTransient: false,
  mayBeBilled: false,
};

/** WebLLM's own tool calling works only for a few large models, so this always uses the JSON protocol. */
export function webLlmModel(settings: WebLlmSettings, generator: Generator): Model {
  const { name, price = TYPICAL_PRICE, temperature, onBroken } = settings;
  return withJsonProtocol({
    info: {
      name,
      simulated: false,
      protocol: "json",
      contextWindowTokens: CONTEXT_WINDOW_TOKENS,
      billed: false,
      ...samplingOf({ temperature }),
    },
    price,
    reportsWhenAborted: true,
    call: (request, context) =>
      generate(generator, settings, request, context).catch((error: unknown) => faultOf(error, onBroken)),
  });
}

async function generate(
  generator: Generator,
  settings: WebLlmSettings,
  request: ModelRequest,
  { signal, onText, shouldCut }: ModelContext,
): Promise<Reply | Fault> {
  const id = nanoid();
  // If the worker is gone, `generate` reports that.
  const interrupt = () => void generator.interrupt(id).catch(() => {});
  const gaveUp = new Promise<"gave up">((resolve) => {
    signal.addEventListener("abort", () => {
      interrupt();
      setTimeout(resolve, WIND_DOWN_MS, "gave up");
    });
  });

  let written = "";
  const writing = generator.generate(id, toEngineRequest(settings, request), (text) => {
    written = text;
    if (signal.aborted) return;
    onText?.(text);
    if (shouldCut?.(text)) interrupt();
  });
  const reply = await Promise.race([writing, gaveUp]);
  if (reply === "gave up") {
    const outputTokens = written === "" ? 0 : estimateTextTokens(written);
    return {
      ...ABORTED,
      usage: { inputTokens: estimatePromptTokens(request), outputTokens },
      estimated: true,
    };
  }
  return reply && !signal.aborted ? reply : { ...ABORTED, ...(reply?.usage && { usage: reply.usage }) };
}

function toEngineRequest(
  { name, temperature }: WebLlmSettings,
  { system, messages, maxOutputTokens, replySchema }: ModelRequest,
): ChatCompletionRequestStreaming {
  return {
    stream: true,
    stream_options: { include_usage: true },
    max_tokens: maxOutputTokens,
    ...samplingOf({ temperature }),
    response_format: { type: "json_object", schema: JSON.stringify(replySchema, withoutLengthLimits) },
    messages: [
      { role: "system", content: escaped(system) },
      ...messages.map(({ role, text }) =>
        role === "assistant"
          ? { role, content: escaped(text) }
          : { role: "user" as const, content: escaped(text) },
      ),
    ],
    // Thinking aloud would fill the small window. Other models do not know this setting.
    ...(name.startsWith("Qwen3") && { extra_body: { enable_thinking: false } }),
  };
}

/** In a string with a limit on its length, WebLLM's grammar allows no newline, quote or backslash. */
function withoutLengthLimits(key: string, value: unknown): unknown {
  return (key === "minLength" || key === "maxLength") && typeof value === "number" ? undefined : value;
}

/** WebLLM fills its chat template with `String.replace`, which gives `$$`, `$&`, `` $` `` and `$'` a meaning. */
function escaped(text: string): string {
  return text.replace(/\$(?=[$&`'])/g, () => "$$");
}

/** The errors that one request causes, and that leave the engine as it was. */
const REQUEST_FAULTS: Record<string, string> = {
  ContextWindowSizeExceededError: `The transcript no longer fits the model's context of ${CONTEXT_WINDOW_TOKENS} tokens. Lower the limits, or use a hosted model.`,
  GrammarMatcherInitError:
    "WebLLM cannot follow the schema of one of the tools. Simplify it, or use a hosted model.",
};

function faultOf(error: unknown, onBroken: WebLlmSettings["onBroken"]): Fault {
  const cause = error instanceof Error ? REQUEST_FAULTS[error.name] : undefined;
  const advice = cause ?? "WebLLM stopped. Load the model again under Model, or choose a smaller one.";
  const message = `${advice} It said: ${messageOf(error)}`;
  if (!cause) onBroken?.(message);
  return { type: "fault", message, isTransient: false, mayBeBilled: false };
}
