/** The protocol's real schemas, against the grammar compiler that WebLLM bundles. It needs no model and no GPU. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { compileFunction, constants } from "node:vm";
import { expect, it } from "vitest";
import { SCENARIOS } from "../../../course/scenarios/catalogue.ts";
import { REFLECT } from "../../../engine/supervisor/instructions.ts";
import { webLlmModel } from "./webllm-model.ts";

const require = createRequire(import.meta.url);

/** The package is a UMD script that calls itself a module, so Node can neither import nor require it. */
function loadCompiler() {
  const file = require.resolve("@mlc-ai/web-xgrammar");
  const exports = {};
  const names = ["exports", "module", "require", "__filename", "__dirname"];
  compileFunction(readFileSync(file, "utf8"), names, {
    filename: file,
    importModuleDynamically: constants.USE_MAIN_CONTEXT_DEFAULT_LOADER,
  })(exports, {}, require, file, dirname(file));
  return exports;
}

const { Grammar, Testings } = loadCompiler();

async function requestFor({ tools = [], text = "Go.", toolChoice = "auto", reply = "" }) {
  let request;
  const generate = async (_id, sent) => {
    request = sent;
    return { type: "reply", text: reply, calls: [], usage: null, cutShort: false };
  };
  const prompt = {
    system: text,
    messages: [{ role: "user", text }],
    tools,
    toolChoice,
    maxOutputTokens: 100,
  };
  const outcome = await webLlmModel({ name: "SmolLM2" }, { generate }).call(prompt, {
    signal: new AbortController().signal,
  });
  return { request, outcome };
}

/** What the loop gets where the model writes this value, or "forbidden" where the grammar would not let it. */
async function written(value, prompt) {
  const reply = JSON.stringify(value);
  const { request, outcome } = await requestFor({ ...prompt, reply });
  const grammar = await Grammar.fromJSONSchema(request.response_format.schema);
  return (await Testings.isGrammarAcceptString(grammar, reply)) ? outcome : "forbidden";
}

const AWKWARD = 'One line,\nthen "quotes", C:\\temp and 価格.';
const step = (tool, args) => ({ action: { tool, arguments: args } });
const toolWith = (name, properties, rest) => ({
  name,
  description: "",
  parameters: { type: "object", properties, required: Object.keys(properties), ...rest },
});

it("is the version that WebLLM bundles", () => {
  const { devDependencies } = require("@mlc-ai/web-llm/package.json");
  expect(require("@mlc-ai/web-xgrammar/package.json").version).toBe(devDependencies["@mlc-ai/web-xgrammar"]);
});

it.each(SCENARIOS)("allows any answer, and no unknown tool, beside the tools of $id", async (scenario) => {
  const tools = scenario.createWorld().agents.flatMap((agent) => agent.tools.map(({ spec }) => spec));
  expect(await written(step("final_answer", { answer: AWKWARD }), { tools })).toMatchObject({
    text: AWKWARD,
  });
  expect(await written(step("no_such_tool", {}), { tools })).toBe("forbidden");
});

it("allows a forced answer any text, and no tool", async () => {
  const prompt = { tools: [toolWith("search", {})], toolChoice: "none" };
  expect(await written({ answer: AWKWARD }, prompt)).toMatchObject({ text: AWKWARD, calls: [] });
  expect(await written(step("search", {}), prompt)).toBe("forbidden");
});

it.each([
  [{ learned: "Sizes.", missing: "the overlap", done: false }, "LEARNED: Sizes.\nMISSING: the overlap"],
  [{ learned: "Sizes.", missing: "", done: true }, "LEARNED: Sizes.\nDONE"],
  [{ learned: "Sizes.", missing: "nothing else", done: true }, "LEARNED: Sizes.\nDONE"],
  [{ learned: "Sizes.", missing: "the overlap", done: true }, "LEARNED: Sizes.\nMISSING: the overlap"],
])("turns the reflection %j into its two lines", async (value, text) => {
  expect(await written(value, { text: REFLECT, toolChoice: "none" })).toMatchObject({ text });
});

it("allows any text in an argument whose length is limited", async () => {
  const tools = [toolWith("write", { body: { type: "string", minLength: 1, maxLength: 500 } })];
  expect((await written(step("write", { body: AWKWARD }), { tools })).calls[0].args).toEqual({
    body: AWKWARD,
  });
});

it("follows each tool's own $ref, where two define one name and one refers to itself", async () => {
  const tools = [
    toolWith("ship", { to: { $ref: "#/$defs/Place" } }, { $defs: { Place: { type: "string" } } }),
    toolWith(
      "seat",
      { at: { $ref: "#/definitions/Place" } },
      { definitions: { Place: { type: "integer" } } },
    ),
    toolWith("plan", { parts: { type: "array", items: { $ref: "#" } } }),
  ];
  const isAllowed = async (tool, args) => (await written(step(tool, args), { tools })) !== "forbidden";
  expect(await isAllowed("ship", { to: "Oslo" })).toBe(true);
  expect(await isAllowed("ship", { to: 4 })).toBe(false);
  expect(await isAllowed("seat", { at: 4 })).toBe(true);
  expect(await isAllowed("plan", { parts: [{ parts: [] }] })).toBe(true);
  expect(await isAllowed("plan", { parts: [4] })).toBe(false);
});

it("keeps dollar signs through WebLLM's way of filling a template", async () => {
  const text = "echo $$ $$$ $& $$& $` $' $1 $<a> costs $5 $";
  const { request } = await requestFor({ text });
  const [system, user] = request.messages.map(({ content }) => "<{message}>".replace("{message}", content));
  expect(user).toBe(`<${text}>`);
  expect(system).toContain(text);
});
