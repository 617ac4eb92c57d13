import { createOpenRouter, type OpenRouterProviderSettings } from "@openrouter/ai-sdk-provider";
import { generateId, wrapLanguageModel, type LanguageModelMiddleware } from "ai";
import * as z from "zod";
import type { SdkModel } from "./sdk-options.ts";

type Part =
  Awaited<ReturnType<ReturnType<typeof wrapLanguageModel>["doStream"]>>["stream"] extends ReadableStream<
    infer One
  >
    ? One
    : never;
type CallPart = Extract<Part, { type: "tool-call" }>;

const callPiece = z.object({
  index: z.number().nullish(),
  id: z.string().nullish(),
  function: z.object({ name: z.string().nullish(), arguments: z.string().nullish() }),
});
const chunkWithCalls = z.object({
  choices: z.tuple([z.object({ delta: z.object({ tool_calls: z.array(callPiece) }) })]),
});

/** OpenRouter's SDK drops a call whose arguments are not JSON, or gives it `{}`, so calls are read from the chunks. */
const AS_SENT: LanguageModelMiddleware = {
  specificationVersion: "v3",
  transformParams: async ({ params }) => ({ ...params, includeRawChunks: true }),
  async wrapStream({ doStream }) {
    const result = await doStream();
    return { ...result, stream: result.stream.pipeThrough(asSent()) };
  },
};

export function openRouter(options: OpenRouterProviderSettings): (model: string) => SdkModel {
  const provider = createOpenRouter({ ...options, compatibility: "strict" });
  // A strict schema may have no optional argument, and many tools do.
  const settings = { usage: { include: true }, structuredOutputs: { strict: false } };
  return (model) => wrapLanguageModel({ model: provider.chat(model, settings), middleware: AS_SENT });
}

function asSent(): TransformStream<Part, Part> {
  const calls = new Map<number, CallPart>();

  function add({ index, id, function: { name, arguments: text } }: z.infer<typeof callPiece>): void {
    const place = index ?? (name ? calls.size : calls.size - 1);
    const isNewId = id && ![...calls.values()].some(({ toolCallId }) => toolCallId === id);
    const call = calls.get(place) ?? {
      type: "tool-call",
      toolCallId: isNewId ? id : generateId(),
      toolName: name ?? "",
      input: "",
    };
    calls.set(place, { ...call, input: call.input + (text ?? "") });
  }

  return new TransformStream({
    transform(part, next) {
      if (part.type === "raw") {
        chunkWithCalls.safeParse(part.rawValue).data?.choices[0].delta.tool_calls.forEach(add);
        next.enqueue(part);
      } else if (part.type === "error" && part.error instanceof TypeError) {
        // The connection broke. A bare TypeError would be taken for a request that got no response at all.
        next.enqueue({ ...part, error: new Error(part.error.message) });
      } else if (part.type === "finish") {
        // The SDK sends back the reasoning that it finds on a reply's first call.
        const details = part.providerMetadata?.openrouter?.reasoning_details;
        const hasDetails = Array.isArray(details) && details.length > 0;
        const providerMetadata = hasDetails ? { openrouter: { reasoning_details: details } } : undefined;
        for (const [n, call] of [...calls.values()].entries())
          next.enqueue(n === 0 ? { ...call, providerMetadata } : call);
        // The SDK also reports a truncated stream as complete if it holds a call. The missing raw finish reason gives
        // it away.
        const { raw } = part.finishReason;
        next.enqueue(raw === undefined ? { ...part, finishReason: { unified: "other", raw } } : part);
      } else if (part.type !== "tool-call") {
        next.enqueue(part);
      }
    },
  });
}
