import {
  defaultSettingsMiddleware,
  streamText,
  ToolChoiceViolationError,
  wrapLanguageModel,
  type LanguageModelMiddleware,
  type LanguageModelUsage,
  type ProviderMetadata,
} from "ai";
import { isObject, withLongNumbersQuoted, type Json } from "../../../run/json.ts";
import { billedCostIn, usageFrom } from "../../../run/prices/reported-usage.ts";
import type { Sampling, ToolCall, Usage } from "../../../run/values.ts";
import type { Fault, Model, ModelContext, ModelRequest, Reply } from "../../ports.ts";
import { withoutKey, withoutKeyAnywhere, type Endpoint } from "./endpoint.ts";
import { CUT_OFF, diagnose, finishFault, streamFault } from "./faults.ts";
import type { Provider } from "./providers.ts";
import { toNativeReply, toSdkHistory, toSdkTools } from "./sdk-messages.ts";
import { sdkOptions, type SdkModel } from "./sdk-options.ts";

// The SDK logs a warning for each setting that a model ignores. `requireSent` reports those that the user set.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** The SDK parses a call's arguments itself, and would round a long id. */
const KEEP_DIGITS: LanguageModelMiddleware = {
  specificationVersion: "v3",
  async wrapStream({ doStream }) {
    const result = await doStream();
    const stream: typeof result.stream = result.stream.pipeThrough(
      new TransformStream({
        transform: (part, next) =>
          next.enqueue(
            part.type === "tool-call" ? { ...part, input: withLongNumbersQuoted(part.input) } : part,
          ),
      }),
    );
    return { ...result, stream };
  },
};

/** One streamed request for each call, through the AI SDK. */
export function sdkCall(
  model: SdkModel,
  endpoint: Endpoint,
  api: Provider["api"],
  sampling: Sampling,
): Model["call"] {
  let hasAnswered = false;
  return async (request, context) => {
    try {
      const onText = (text: string) => context.onText?.(withoutKey(text, endpoint));
      const reply = await streamReply(model, endpoint, { ...request, sampling }, { ...context, onText });
      hasAnswered = true;
      return reply ? withoutKeyAnywhere(reply, endpoint) : CUT_OFF;
    } catch (error) {
      return context.signal.aborted ? CUT_OFF : diagnose(error, { endpoint, api, hasAnswered });
    }
  };
}

/** Gives nothing where the stream ends early. */
async function streamReply(
  model: SdkModel,
  endpoint: Endpoint,
  request: ModelRequest & { sampling: Sampling },
  { signal, onText, shouldCut }: ModelContext,
): Promise<Reply | Fault | undefined> {
  const cut = new AbortController();
  const { system, tools, toolChoice, maxOutputTokens, replySchema, sampling } = request;
  const responseFormat = replySchema && { type: "json" as const, schema: replySchema };
  const modelId = `${model.provider}/${model.modelId}`;
  const { messages, digest } = toSdkHistory(request, modelId);
  const stream = streamText({
    model: wrapLanguageModel({
      model,
      middleware: [defaultSettingsMiddleware({ settings: { responseFormat } }), KEEP_DIGITS],
    }),
    system,
    messages,
    ...(tools.length > 0 && { tools: toSdkTools(tools), toolChoice }),
    maxOutputTokens,
    ...sdkOptions(sampling),
    maxRetries: 0,
    // Some providers' SDKs skip an error that comes inside the stream.
    includeRawChunks: true,
    abortSignal: AbortSignal.any([signal, cut.signal]),
    // Errors also arrive in the stream. By default they would go to the console, with the key if it was echoed.
    onError: () => {},
  });

  let text = "";
  const calls: ToolCall[] = [];
  let hasBegun = false;
  // The usage may follow an error, so the stream is read on.
  let reported: Fault | undefined;
  for await (const part of stream.fullStream) {
    if (part.type === "text-delta") {
      hasBegun = true;
      text += part.text;
      onText?.(text);
      if (shouldCut?.(text)) {
        cut.abort();
        return { type: "reply", text, calls: [], usage: null, cutShort: true } satisfies Reply;
      }
    } else if (part.type === "tool-call") {
      calls.push({ id: part.toolCallId, tool: part.toolName, args: (part.input ?? {}) as Json });
    } else if (part.type === "raw") {
      const error = errorIn(part.rawValue);
      if (error) reported ??= streamFault(error, endpoint, hasBegun);
    } else if (part.type === "reasoning-start" || part.type === "tool-input-start") {
      hasBegun = true;
    } else if (part.type === "reasoning-delta" || part.type === "tool-input-delta") {
      onText?.(text);
    } else if (part.type === "error" && !ToolChoiceViolationError.isInstance(part.error)) {
      if (!reported) throw part.error;
    } else if (part.type === "finish-step") {
      const { finishReason: reason, rawFinishReason: rawReason } = part;
      const usage = usageOf(part.usage);
      let detail = finishDetailOf(part.providerMetadata);
      // A refusal's own words are its reason, where the provider gives no other.
      if (reason === "content-filter" && (rawReason ?? "stop") === "stop") detail ??= text;
      const fault = reported ?? finishFault({ reason, rawReason, detail }, endpoint);
      if (fault) return { ...fault, ...(usage && { usage }) };
      // Some providers' streams end like this when they are closed early.
      if (reason === "other" && !usage) return undefined;
      const native = toNativeReply((await stream.response).messages, modelId, digest);
      const billed = billedCostIn(part.usage.raw, part.providerMetadata);
      return { type: "reply", text, calls, usage, cutShort: reason === "length", native, ...billed };
    }
  }
  return reported;
}

/** OpenAI's Responses API puts an error in the response, or sends it as an event of its own. */
function errorIn(chunk: unknown): unknown {
  if (!isObject(chunk)) return undefined;
  if (isObject(chunk.response)) return chunk.response.error;
  return chunk.error ?? (chunk.type === "error" ? chunk : undefined);
}

function finishDetailOf({ anthropic, google }: ProviderMetadata = {}): string | undefined {
  const words = isObject(anthropic?.stopDetails) ? anthropic.stopDetails.explanation : google?.finishMessage;
  return typeof words === "string" ? words : undefined;
}

function usageOf({
  inputTokens,
  outputTokens,
  inputTokenDetails,
  outputTokenDetails,
  raw,
}: LanguageModelUsage): Usage | null {
  const { cacheReadTokens, cacheWriteTokens } = inputTokenDetails;
  const { reasoningTokens } = outputTokenDetails;
  return usageFrom({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, reasoningTokens }, raw);
}
