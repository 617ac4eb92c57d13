// A simulated model: a script behind OpenAI's Chat Completions API, which retries a failed call for ever
// unless the error says not to. Its tokens and prices are made up. It takes another port as its argument.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const server = createServer((request, response) => {
  json(request)
    .then(complete)
    .then(
      (reply) => response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(reply)),
      () => response.writeHead(400).end("This simulated model answers only the example agent.\n"),
    );
});
server.listen(Number(process.argv[2] ?? 4600), "127.0.0.1", () =>
  console.log(`The simulated model is at http://127.0.0.1:${server.address().port}/v1`),
);

function complete(request) {
  const message = { role: "assistant", content: null, ...decide(request) };
  const [input, output] = [1500 + 100 * request.messages.length, 40];
  return {
    id: randomUUID(),
    object: "chat.completion",
    model: "simulated",
    choices: [{ index: 0, message, finish_reason: message.tool_calls ? "tool_calls" : "stop" }],
    usage: { prompt_tokens: input, completion_tokens: output, cost: (3 * input + 15 * output) / 1e6 },
  };
}

function decide({ messages, tool_choice }) {
  if (tool_choice === "none") return { content: "I could not finish this, so a colleague will follow up." };
  const ticket = messages.find(({ role }) => role === "user").content;
  const results = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  const id = /INV-\d+/.exec(ticket)?.[0];
  return id ? findInvoice(id, results.at(-1)) : listOrders(results.map((result) => JSON.parse(result)));
}

function findInvoice(id, lastResult) {
  if (/do not try again/i.test(lastResult))
    return { content: `Our billing team will look up ${id} for you.` };
  return lastResult?.startsWith("Invoice") ? { content: lastResult } : call("get_invoice", { id });
}

function listOrders(pages) {
  return pages.at(-1)?.nextPage === null
    ? { content: `You have ${pages.length} orders: ${pages.map(({ order }) => order).join(", ")}.` }
    : call("list_orders", { page: pages.length + 1 });
}

function call(name, args) {
  return {
    tool_calls: [{ id: randomUUID(), type: "function", function: { name, arguments: JSON.stringify(args) } }],
  };
}
