import { createAnthropic } from "@ai-sdk/anthropic";
import { generateText, streamText } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { expect, it } from "vitest";
import { bindingClaude, thinkingIn } from "../../agent/models/testing/binding-claude.ts";
import { serveScript } from "../../agent/models/testing/hosted-run.ts";
import { calling } from "../../agent/models/testing/model-server.ts";
import { pageText, toolOf } from "../testing/sdk.ts";
import { createAiSdkGuard } from "./index.ts";

const tools = { read_page: toolOf(({ page }) => pageText(page)) };
const policy = { reflection: { every: 2 } };
const REFLECTION = "LEARNED: two pages.\nMISSING: the third page";

/** Reads three pages and answers, with a reflection after the second. */
const reading = (_, n) => {
  if (n === 2) return { text: REFLECTION };
  return n < 4 ? calling("read_page", { page: n + 1 }) : { text: "From nine." };
};

it.each(["the same guard", "a new guard"])(
  "goes on after a reflection in the next turn of %s",
  async (who) => {
    const server = await serveScript(bindingClaude(reading));
    const model = createAnthropic({ baseURL: server.baseUrl, apiKey: "x" })("claude-opus-5-5");
    let guard = createAiSdkGuard({ model, tools, policy });
    let messages = [];
    for (const content of ["When does it open?", "And on Sunday?", "And on Monday?"]) {
      messages.push({ role: "user", content });
      const result = streamText({ ...guard.settings, messages });
      expect(await result.text).toBe("From nine.");
      messages = JSON.parse(JSON.stringify([...messages, ...(await result.response).messages]));
      if (who === "a new guard") guard = createAiSdkGuard({ model, tools, policy });
    }
    const sent = server.requests.map(({ body }) =>
      thinkingIn(body).map(({ thinking }) => Number(thinking.at(-1))),
    );
    expect(sent.slice(4, 6)).toEqual([
      [0, 1, 3],
      [0, 1],
    ]);
    expect(sent.at(-1).length).toBeGreaterThan(2);
  },
);

it("leaves the thinking of a forced answer out of the next conversation, and keeps its text", async () => {
  const model = new MockLanguageModelV3({
    doGenerate: async ({ toolChoice, tools: offered }) => ({
      content: [
        { type: "reasoning", text: "Hm.", providerMetadata: { anthropic: { signature: "signed" } } },
        offered?.length && toolChoice?.type === "auto"
          ? { type: "tool-call", toolCallId: "a", toolName: "read_page", input: '{"page":1}' }
          : { type: "text", text: "From nine." },
      ],
      finishReason: { unified: "stop" },
      usage: { inputTokens: { total: 100 }, outputTokens: { total: 10 } },
      warnings: [],
    }),
  });
  const ask = (messages, given) =>
    generateText({
      ...createAiSdkGuard({ model, tools: given, policy: { steps: { max: 1 }, cost: false } }).settings,
      messages,
    });
  const question = { role: "user", content: "When does it open?" };
  const { response } = await ask([question], tools);
  await ask([question, ...response.messages, question], {});
  const replies = model.doGenerateCalls.at(-1).prompt.filter(({ role }) => role === "assistant");
  expect(replies.at(-1).content.map(({ type }) => type)).toEqual(["text"]);
});
