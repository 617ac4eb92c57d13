import { expect, it, vi } from "vitest";
import { FUSE_STEPS } from "../../engine/budgets/last-resorts.ts";
import { memoryLedger } from "../../engine/supervisor/ledger.ts";
import { eventsOf } from "../../run/events.ts";
import { AGENTS } from "../testing/agents.ts";
import { CHAT_PATH, chatBody, step, steps, user } from "../testing/requests.ts";
import { calling, obeying } from "../testing/upstream.js";
import { replayedVerdictsOf, verdictsOf, watching } from "../testing/watching.ts";

const TASK = [user("What is the refund policy?")];
const SEARCH = calling("search", { query: "refund policy" });
const SEND = calling("send_email", { to: "ada@example.com", body: "Your refund is on its way." });
const looping = obeying(() => SEARCH);
const paging = obeying(({ results }) => calling("get_page", { page: results.length }));
const withTools = (...names) => ({ tools: names.map((name) => ({ type: "function", function: { name } })) });

it("tells a person how to go on after a stop, and answers 400, not to be retried, to a client that keeps on", async () => {
  const watch = await watching(looping);
  const { next } = await steps(watch, 3, TASK);
  await watch.restart();

  for (const words of ["continue", "Continue"])
    expect((await step(watch, [...next, user(words)])).message.content).toMatch(
      /^Loopscope stopped this run\. Calls 1, 2 and 3 .* say "continue anyway"\.$/,
    );
  for (const nudge of [[], [user("Continue.")], [user("<system-reminder>Keep at it.</system-reminder>")]]) {
    const { response, error } = await step(watch, [...next, ...nudge]);
    expect([response.status, response.headers.get("x-should-retry")]).toEqual([400, "false"]);
    expect(error.loopscope).toMatchObject({ guard: "duplicate", evidence: { calls: [1, 2, 3] } });
  }
  expect(watch.upstream.requests).toHaveLength(4);
  expect((await step(watch, [...next, user("Try the word returns.")])).response.status).toBe(200);
});

it("gives the forced answer again to a retry of the request that earned it", async () => {
  const watch = await watching(looping);
  const { next } = await steps(watch, 2, TASK);
  await step(watch, next);
  const { message } = await step(watch, next, { headers: { "x-stainless-retry-count": "1" } });
  expect([message.content, watch.upstream.requests.length]).toEqual(["What I have so far.", 4]);
});

it.each([
  ["final_result", "auto", {}],
  ["WeatherReport", "required", { WeatherReport: { answer: true } }],
])("forces the output tool %s", async (name, choice, tools) => {
  const watch = await watching(looping, { policy: { tools } });
  const { message } = await steps(watch, 3, TASK, { ...withTools("search", name), tool_choice: choice });
  expect(message.tool_calls.map((call) => call.function)).toEqual([
    { name, arguments: '{"answer":"What I have so far."}' },
  ]);
  expect(watch.runs()[0].events.at(-1).answer).toMatchObject({
    kind: "partial",
    text: '{"answer":"What I have so far."}',
  });
});

it.each([
  ["delete_account", {}],
  ["TransferFunds", {}],
  ["WeatherReport", {}],
  ["json", {}],
  ["TransferFunds", { approval: true, answer: true }],
  ["final_answer", { kind: "send" }],
  ["final_result", { answer: false }],
])("never forces %s with the rule %j, and names the rule that would", async (name, rule) => {
  const watch = await watching(looping, { policy: { tools: { [name]: rule } } });
  const { response, error } = await steps(watch, 3, TASK, {
    ...withTools("search", name),
    tool_choice: "required",
  });
  expect([response.status, watch.upstream.requests.map(({ choice }) => choice)]).toEqual([
    400,
    ["required", "required", "required"],
  ]);
  expect(error.message).toContain('{"answer": true}');
});

it("tells apart sends of one name in two namespaces", async () => {
  const namespaces = ["slack", "teams", "teams"];
  const reply = (namespace, n) => ({
    id: `resp_${n}`,
    object: "response",
    status: "completed",
    output: [
      {
        type: "function_call",
        call_id: `c${n}`,
        name: "send_message",
        namespace,
        arguments: '{"text":"It is out."}',
      },
    ],
  });
  const watch = await watching(({ results: { length } }) =>
    length < 3
      ? (response) =>
          response
            .setHeader("content-type", "application/json")
            .end(JSON.stringify(reply(namespaces[length], length)))
      : { text: "Done." },
  );
  let sent = 0;
  await AGENTS.Responses(watch.url, { tools: { send_message: () => `Sent ${(sent += 1)}.` } })("Tell both.");
  expect([sent, verdictsOf(watch.runs()[0])]).toEqual([2, ["sendOnce refuse 3"]]);
});

it.each([
  ["thinks on a budget", { thinking: { type: "enabled", budget_tokens: 1024 } }, ["auto"]],
  ["cannot be forced", {}, ["final_result", "auto"]],
])("only asks for the output tool of a Claude model that %s", async (_, more, choices) => {
  const script = ({ choice }) =>
    choice === "auto" ? calling("final_result") : choice ? { status: 400 } : SEARCH;
  const watch = await watching(script);
  const tools = { search: () => "Five days.", final_result: () => Promise.reject(new Error("Answered.")) };
  await expect(AGENTS["Anthropic Messages"](watch.url, { tools, more })("Look it up.")).rejects.toThrow(
    "Answered.",
  );
  expect(watch.upstream.requests.slice(3).map(({ choice }) => choice)).toEqual(choices);
});

it.each([
  ["calls a tool all the same", SEND],
  ["writes a call out as text", { text: '<tool_call>\n{"name": "search", "arguments": {}}\n</tool_call>' }],
  ["fails", { status: 500, headers: { "retry-after": "0.01" } }],
])("says why it stopped where the forced answer %s", async (_, turn) => {
  const watch = await watching(({ choice }) => (choice === "none" ? turn : SEARCH));
  const { message } = await steps(watch, 3, TASK);
  expect(message).toEqual({
    role: "assistant",
    content: expect.stringMatching(/^Loopscope stopped this run\. Calls 1, 2 and 3/),
  });
  const schema = { response_format: { type: "json_object" } };
  expect((await steps(watch, 3, TASK, schema)).response.status).toBe(400);
});

it("asks a model that only ever sends again a few times, where no guard stops it", async () => {
  const watch = await watching(() => SEND, { policy: { duplicate: false, cycle: false, stall: false } });
  const { message } = await steps(watch, 2, TASK);
  expect([message.content.slice(0, 8), watch.upstream.requests.length]).toEqual(["Not sent", 6]);
});

it("adds a warning to the last result, and again to every later request", async () => {
  const watch = await watching(obeying(({ results }) => calling("get_user", { id: results.length })));
  await steps(watch, 7, TASK, { result: "Error: the token has expired." });
  const warned = watch.upstream.requests.map(({ results }) =>
    results.findIndex((text) => text.includes("[Loopscope]")),
  );
  expect(warned).toEqual([-1, -1, -1, -1, 3, 3, 3]);
  expect(replayedVerdictsOf(watch.runs()[0], watch.policy)).toEqual(verdictsOf(watch.runs()[0]));
  expect(verdictsOf(watch.runs()[0]).at(-1)).toBe("stall stop 6");
});

it("follows a policy that changes, and counts what the run has already done", async () => {
  const watch = await watching(paging);
  const { next } = await steps(watch, 2, TASK);
  watch.policy = { ...watch.policy, steps: { max: 2 } };
  expect((await step(watch, next)).message.content).toBe("What I have so far.");
  expect(eventsOf(watch.runs()[0].events, "leg-started").map(({ policy }) => policy.steps)).toEqual([
    false,
    { max: 2 },
  ]);
});

it("lowers the request's cap to what a budget can cover, and holds a spent budget against a person until it is raised", async () => {
  const budget = (max) => ({ tokens: { max, check: "before", per: "run" } });
  const watch = await watching(paging, { policy: budget(21_500) });
  const capped = { max_tokens: 10_000 };
  let last = await step(watch, TASK, capped);
  for (let n = 0; last.message.tool_calls; n++)
    last = await step(watch, last.next, { ...capped, result: `Item ${n}` });

  const [run] = watch.runs();
  const caps = watch.upstream.requests.map(({ body }) => body.max_tokens);
  expect([caps[0], caps.at(-2) < 1500, Math.min(...caps) >= 1024]).toEqual([10_000, true, true]);
  expect(run.events.at(-1)).toMatchObject({ guard: "tokens", answer: { kind: "partial" } });
  expect(replayedVerdictsOf(run, watch.policy)).toEqual(verdictsOf(run));
  const more = [...last.next, user("Look at the other pages too.")];
  expect((await step(watch, more, capped)).message.content).toContain("raise that limit");
  watch.policy = { ...watch.policy, ...budget(50_000) };
  expect((await step(watch, more, capped)).message.tool_calls).toHaveLength(1);
});

it("counts all runs towards a daily limit, at the model's list price", async () => {
  const script = () => ({ text: "Done.", usage: { input: 400_000, output: 0 } });
  const watch = await watching(script, { policy: { daily: { maxUsd: 1 } }, ledger: memoryLedger() });
  expect((await step(watch, [user("One")])).response.status).toBe(200);
  expect((await step(watch, [user("Two")])).error.loopscope.guard).toBe("daily");
});

it("has no fuse", { timeout: 60_000 }, async () => {
  const watch = await watching(paging, { policy: { stall: false, duplicate: false, cycle: false } });
  expect((await steps(watch, FUSE_STEPS + 2, TASK)).message.tool_calls).toHaveLength(1);
  expect(replayedVerdictsOf(watch.runs()[0], watch.policy)).toEqual([]);
});

it("cuts off a call in flight when the run is stopped by hand", async () => {
  const watch = await watching(() => () => {});
  const asked = step(watch, TASK);
  await vi.waitFor(() => expect(watch.upstream.requests).toHaveLength(1));
  expect([watch.proxy.stop("unknown"), watch.proxy.stop(watch.runs()[0].id)]).toEqual([false, true]);
  expect((await asked).message.content).toContain("stopped by hand");
  await vi.waitFor(() => expect(watch.upstream.requests[0].isClosed).toBe(true));
});

it("keeps the answer of a run that is stopped by hand after it has answered", async () => {
  const watch = await watching(() => ({ text: "Five days." }));
  await step(watch, TASK);
  watch.proxy.stop(watch.runs()[0].id);
  expect(watch.runs()[0].events.at(-1)).toMatchObject({
    reason: "completed",
    answer: { kind: "final", text: "Five days." },
  });
});

it("names the role once in a stream that it rewrites, since Python's SDK would join two", async () => {
  const watch = await watching(looping);
  const { next } = await steps(watch, 2, TASK);
  const text = await (await watch.post(CHAT_PATH, chatBody(next, { stream: true }))).text();
  expect([text.match(/"role"/g), text.match(/usage|tool_calls/)]).toEqual([['"role"'], null]);
});

const frame = (delta, reason = null) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: reason }] })}\n\n`;
const CALL = frame({
  tool_calls: [{ index: 0, id: "c", function: { name: "send_email", arguments: "{}" } }],
});

async function heldStream() {
  let upstream;
  const watch = await watching(() => (response) => {
    upstream = response.writeHead(200, { "content-type": "text/event-stream" });
    upstream.write(frame({ content: "On it." }) + CALL);
  });
  const { body } = await watch.post(CHAT_PATH, chatBody(TASK, { stream: true }));
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  return { upstream, read: async () => (await reader.read()).value };
}

it("streams text at once, and holds a call until the reply is whole, with signs of life", async () => {
  const { upstream, read } = await heldStream();
  expect(await read()).toBe(frame({ content: "On it." }));
  const trickle = setInterval(() => upstream.write(frame({})), 100);
  expect(await read()).toBe(": waiting\n\n");
  clearInterval(trickle);
  upstream.end(`${frame({}, "tool_calls")}data: [DONE]\n\n`);
  let rest = "";
  for (let text; (text = await read());) rest += text;
  expect(rest).toContain(CALL);
});

const RAMBLE = "I will now look into the refund policy for you. ".repeat(60);

it("ends the upstream's call where it cuts a reply off", async () => {
  const endless = (response) =>
    response.writeHead(200, { "content-type": "text/event-stream" }).write(frame({ content: RAMBLE }));
  const watch = await watching(obeying(() => endless));
  const text = await (await watch.post(CHAT_PATH, chatBody(TASK, { stream: true }))).text();
  expect(text).toContain("What I have so far.");
  await vi.waitFor(() => expect(watch.upstream.requests[0].isClosed).toBe(true));
});

it.each([
  ["is not streamed", {}],
  ["is in a schema", { stream: true, response_format: { type: "json_object" } }],
])("passes on a reply that repeats itself and %s, and ends the run there", async (_, more) => {
  const watch = await watching(() => ({ text: RAMBLE }));
  const text = await (await watch.post(CHAT_PATH, chatBody(TASK, more))).text();
  expect([text.match(/refund/g).length, watch.upstream.requests.length]).toEqual([60, 1]);
  expect(watch.runs()[0].events.at(-1)).toMatchObject({ guard: "textLoop", answer: { text: RAMBLE } });
});

it("keeps back a call from a stream that fails, and passes on the error", async () => {
  const { upstream, read } = await heldStream();
  const error = 'data: {"error":{"message":"Overloaded"}}\n\n';
  await read();
  upstream.end(error);
  expect([await read(), await read()]).toEqual([error, undefined]);
});

it("keeps every digit of a long number in what it rewrites", async () => {
  const big = '"id":9007199254740993';
  const use = (id) => `{"type":"tool_use","id":"${id}","name":"send_email","input":{${big}}}`;
  const reply = `{"role":"assistant","content":[${use("a")},${use("b")}],"stop_reason":"tool_use"}`;
  const watch = await watching(() => (response) => response.end(reply));
  const send = async (more) =>
    (
      await watch.post("/anthropic/v1/messages", `{"messages":[{"role":"user","content":"Go"}${more}]}`)
    ).text();

  const shown = await send("");
  await send(
    `,${shown},{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":"Sent."}]}`,
  );

  expect(shown).toBe(reply.replace(`,${use("b")}`, ""));
  expect(watch.upstream.requests[1].raw).toMatch(new RegExp(`${big}.*Loopscope`));
});
