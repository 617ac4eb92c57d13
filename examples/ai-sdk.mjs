// @ts-check
import { generateText, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { createAiSdkGuard } from "loopscope/ai-sdk";
import * as z from "zod";

const search = tool({
  inputSchema: z.object({ query: z.string() }),
  execute: async ({ query }) => `One page matches "${query}": Monday to Friday, from nine.`,
});

const guard = createAiSdkGuard({
  model: stuckModel(),
  tools: { search },
  policy: "balanced",
  price: { inputUsdPerMillion: 3, outputUsdPerMillion: 15 },
});
const result = await generateText({ ...guard.settings, prompt: "When does the café open on Sundays?" });

console.log(`${guard.stop?.reason}: ${guard.stop?.evidence.sentence}`);
console.log(result.text);
console.log(`Cannot act in full here: ${guard.gaps.map((gap) => gap.guard).join(", ")}`);

/** Stands in for a model such as `openai("gpt-5")`. It is stuck on one search. */
function stuckModel() {
  const input = '{"query":"opening hours"}';
  return new MockLanguageModelV3({
    doGenerate: async ({ prompt, toolChoice }) => ({
      content:
        toolChoice?.type === "none"
          ? [{ type: "text", text: "It opens at nine on weekdays. Sundays are unverified." }]
          : [{ type: "tool-call", toolCallId: `call-${prompt.length}`, toolName: "search", input }],
      finishReason: { unified: "stop", raw: undefined },
      usage: {
        inputTokens: { total: 200 * prompt.length, noCache: undefined, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: 30, text: 30, reasoning: 0 },
      },
      warnings: [],
    }),
  });
}
