import { generateText, simulateReadableStream, streamText, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import * as z from "zod";

/**
 * A model that follows `script(step, params)`, which gives text or a list of `[tool, args]`. Where no tool may
 * be used it gives `aside(lastWords)`.
 */
export function mockModel(script, { aside = () => "What I have so far.", inputTokens = 1000, ...more } = {}) {
  const calls = [];
  let steps = 0;
  async function doGenerate(params) {
    calls.push(params);
    const reply =
      params.toolChoice?.type === "none" ? aside(lastWords(params)) : await script((steps += 1), params);
    const content =
      typeof reply === "string"
        ? [{ type: "text", text: reply }]
        : reply.map(([toolName, args], place) => ({
            type: "tool-call",
            toolCallId: `call-${calls.length}-${place}`,
            toolName,
            input: JSON.stringify(args),
          }));
    const finishReason = { unified: typeof reply === "string" ? "stop" : "tool-calls" };
    const usage = { inputTokens: { total: inputTokens }, outputTokens: { total: 100 } };
    return { content, finishReason, usage, warnings: [] };
  }
  async function doStream(params) {
    const { content, finishReason, usage } = await doGenerate(params);
    const parts = content.flatMap((part) => (part.type === "text" ? textParts(part.text) : [part]));
    const chunks = [...parts, { type: "finish", finishReason, usage }];
    return { stream: simulateReadableStream({ chunks, initialDelayInMs: null, chunkDelayInMs: null }) };
  }
  return Object.assign(new MockLanguageModelV3({ doGenerate, doStream, ...more }), { calls });
}

function textParts(delta) {
  return [
    { type: "text-start", id: "text" },
    { type: "text-delta", id: "text", delta },
    { type: "text-end", id: "text" },
  ];
}

export const lastWords = ({ prompt }) =>
  prompt.at(-1).content[0].text ?? prompt.at(-1).content[0].output.value;

export const toolOf = (execute) => tool({ inputSchema: z.looseObject({}), execute });

const TOPICS = "otters glaciers violins comets saffron lanterns quarries orchids".split(" ");
/** Text that no other page shares. */
export const pageText = (page) =>
  TOPICS.map((topic, place) => `${topic}${String.fromCodePoint(97 + (page % 26), 97 + place)}`).join(" ");

/** The SDK's two loops, with one shape of result. */
export const LOOPS = {
  generateText,
  async streamText(settings) {
    let failure;
    const result = streamText({ ...settings, onError: ({ error }) => (failure = error) });
    await result.consumeStream({ onError: (error) => (failure = error) });
    if (failure) throw failure;
    return {
      text: await result.text,
      finishReason: await result.finishReason,
      rawFinishReason: await result.rawFinishReason,
    };
  },
};
