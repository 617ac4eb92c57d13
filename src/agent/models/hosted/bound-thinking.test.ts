import { expect, it } from "vitest";
import { eventsOf } from "../../../run/events.ts";
import { bindingClaude, thinkingIn } from "../testing/binding-claude.ts";
import { hostedRun, serveScript } from "../testing/hosted-run.ts";
import { calling } from "../testing/model-server.ts";

const ANSWER = { text: "You have 45 days." };
const mayCall = (body) => body.tools && body.tool_choice?.type !== "none";
const searching = (body) => (mayCall(body) ? calling("search", { query: "returns" }) : ANSWER);
const handingOver = (body) => (mayCall(body) ? calling(body.tools[0].name, { reason: "Yours." }) : ANSWER);
const thoughtsSent = ({ requests }) =>
  requests.map(({ body }) => thinkingIn(body).map((one) => one.thinking));

it("sends all of Claude's thinking back through refusals and a forced answer", async () => {
  const server = await serveScript(bindingClaude(searching));
  const events = await hostedRun(server, { provider: "anthropic" });
  expect(events.at(-1)).toMatchObject({ reason: "no_progress", answer: ANSWER });
  expect(thoughtsSent(server).map(({ length }) => length)).toEqual([0, 1, 2, 3]);
});

it("gives each agent only its own thinking after a handoff", async () => {
  const server = await serveScript(bindingClaude(handingOver));
  const events = await hostedRun(server, { provider: "anthropic" }, { scenario: "handoff-bounce" });
  expect(eventsOf(events, "model-failed")).toEqual([]);
  expect(thoughtsSent(server).slice(0, 4)).toEqual([[], [], ["Thought 0"], ["Thought 1"]]);
});

it("gets a forced answer on a shortened transcript", async () => {
  const usage = { input: 7900, output: 20 };
  const server = await serveScript(bindingClaude((body) => ({ ...searching(body), usage })));
  const events = await hostedRun(server, { provider: "anthropic", contextWindowTokens: 8000 });
  expect(eventsOf(events, "model-requested").at(-1).shortened).toHaveLength(1);
  expect(events.at(-1).answer).toMatchObject(ANSWER);
});

it("keeps Gemini's signatures after a handoff, since it requires them", async () => {
  const handOver = (body) => calling(body.tools[0].functionDeclarations[0].name, { reason: "Yours." });
  const server = await serveScript((body) => ({ ...handOver(body), thinking: { signature: "signed" } }));
  await hostedRun(server, { provider: "google" }, { scenario: "handoff-bounce" });
  expect(JSON.stringify(server.requests[1].body)).toContain('"thoughtSignature":"signed"');
});
