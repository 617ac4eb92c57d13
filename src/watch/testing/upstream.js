/** A scripted model provider on loopback. It is plain JavaScript, so that checks and benchmarks run it with no build. */
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { anthropic, chat, responses } from "./upstream-wires.js";

const WIRES = { "/v1/chat/completions": chat, "/v1/responses": responses, "/v1/messages": anthropic };
const AZURE_OPENING = /^\/openai(\/v1|\/deployments\/[^/]+)?/;

/**
 * Serves Chat Completions, Responses and Anthropic Messages, streamed or not. Like the real ones, it rejects a call
 * with no result, an id that it never stored, and thinking that followed other messages.
 *
 * `script` is given each request as `{ path, headers, raw, body, history, results, choice, hasSchema }`:
 * - `history` is the conversation as `{ role, text }`, with what `previous_response_id` stands for;
 * - `results` are the texts of its tool results;
 * - `choice` is "none", "auto", "required", a tool's name or undefined.
 *
 * It gives a turn: `{ text, calls: [{ tool, args, id }], usage: { input, output }, thinks, pieces, gapMs }`, all
 * optional. A stream has its text in so many `pieces`, and pauses for `gapMs` between events. Or it gives
 * `{ status, message, headers }` for an error, or a function that writes the response itself.
 * Each of `requests` also has `sent`, the text of its response.
 */
export async function startUpstream(script, { keepsRequests = true } = {}) {
  const requests = [];
  const store = new Map();

  async function answer(request, response) {
    const raw = await readText(request);
    const seen = { path: request.url, headers: request.headers, raw, sent: "", isClosed: false };
    if (keepsRequests) requests.push(seen);
    response.on("close", () => (seen.isClosed = true));
    const end = (status, body, headers) =>
      response
        .writeHead(status, { "content-type": "application/json", ...headers })
        .end((seen.sent = JSON.stringify(body)));
    const fail = ({ status, message = "No.", headers }) =>
      end(status, { type: "error", error: { type: "invalid_request_error", message } }, headers);

    const wire = WIRES[request.url.split("?")[0].replace(AZURE_OPENING, "/v1")];
    if (!wire) return end(200, { path: request.url, raw });
    try {
      Object.assign(seen, read(wire, JSON.parse(raw), store));
    } catch ({ message }) {
      return fail({ status: 400, message });
    }
    const turn = await script(seen);
    if (typeof turn === "function") return turn(response);
    if (turn.status) return fail(turn);

    const id = randomBytes(8).toString("hex");
    const calls = (turn.calls ?? []).map(({ args = {}, ...call }, n) => ({
      id: `call_${id}_${n}`,
      args: typeof args === "string" ? args : JSON.stringify(args),
      ...call,
    }));
    const reply = wire.reply(
      { id, text: "", usage: { input: 300, output: 20 }, ...turn, calls },
      seen.body,
      store,
    );
    if (!seen.body.stream) return end(200, reply);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of wire.events(reply, seen.body, turn.pieces)) {
      const frame = `${event.type ? `event: ${event.type}\n` : ""}data: ${event === "[DONE]" ? event : JSON.stringify(event)}\n\n`;
      seen.sent += frame;
      response.write(frame);
      if (turn.gapMs) await sleep(turn.gapMs);
    }
    response.end();
  }

  const server = createServer(
    (request, response) => void answer(request, response).catch((error) => response.destroy(error)),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    /** Anthropic's address. OpenAI's is this with `/v1`. */
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

function read(wire, body, store) {
  const history = wire.read(body, store);
  const answers = history.filter(({ role }) => role === "tool");
  const answered = new Set(answers.map(({ id }) => id));
  const asked = new Set(history.flatMap(({ calls = [] }) => calls.map(({ id }) => id)));
  for (const id of asked) if (!answered.has(id)) throw new Error(`No tool output found for call ${id}.`);
  for (const id of answered) if (!asked.has(id)) throw new Error(`No tool call found for output ${id}.`);
  return {
    body,
    history,
    results: answers.map(({ text }) => text),
    choice: wire.choice(body),
    hasSchema: wire.hasSchema(body),
  };
}

export const calling = (tool, args) => ({ calls: [{ tool, args }] });

/** Makes a script obey `tool_choice` and an output schema, as a real model must. `answer` is what the schema holds. */
export function obeying(script, answer = { answer: "What I have so far." }) {
  return (seen) => {
    const { choice = "auto", hasSchema } = seen;
    if (choice === "none") return { text: hasSchema ? JSON.stringify(answer) : "What I have so far." };
    return choice === "auto" || choice === "required" ? script(seen) : calling(choice, answer);
  };
}
