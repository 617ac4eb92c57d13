/** Requests logged with their responses. Each request repeats the history, which is read only once. */
import type { Json } from "../../../run/json.ts";
import { objectOf, unwrapped } from "../fields.ts";
import { FIT, type Format, type Reader } from "../format.ts";
import type { Trace } from "../trace.ts";
import { isResponse, readMessage } from "./message.ts";
import { isForeign } from "./recognise.ts";
import { isRequest, withSettings } from "./request.ts";
import { Threads, type Thread } from "./threads.ts";

export const EXCHANGES: Format = {
  name: "Requests with responses",
  recognises(record) {
    const { request, response } = exchangeOf(record);
    const isPair = "request" in objectOf(record) || readMessage(response)?.speaker === "agent";
    return isPair && !isForeign(record) && isRequest(request);
  },
  fit: () => FIT.exchange,
  createReader,
};

/** Past this many, the conversation that has been quiet for longest is taken to have ended. */
const MOST_OPEN = 1000;

function exchangeOf(record: Json): { request: Json; response: Json } {
  const fields = objectOf(record);
  return {
    request: bodyOf(fields.request ?? record),
    response: bodyOf(fields.response ?? (isResponse(fields) ? record : null)),
  };
}

function bodyOf(value: Json): Json {
  return unwrapped(objectOf(value).body ?? value) ?? null;
}

function createReader(): Reader {
  const threads = new Threads();
  const traces = new Map<Thread, Trace>();

  function close(thread: Thread): Trace[] {
    const trace = traces.get(thread);
    threads.open.delete(thread);
    traces.delete(thread);
    const { system, history } = thread;
    return trace ? [{ ...trace, ...(system && { system }), unread: history.unread }] : [];
  }

  function read(record: Json, file: string): Trace[] {
    const { request, response } = exchangeOf(record);
    const { thread, moves } = threads.addRequest(request);
    const added = withSettings(
      { id: null, file, success: null, moves: [...moves, ...thread.addResponse(response)] },
      request,
    );
    const trace = traces.get(thread) ?? { ...added, moves: [] };
    for (const move of added.moves) trace.moves.push(move);
    traces.set(thread, { ...trace, ...(added.tools && { tools: added.tools }) });
    const [quietest] = threads.open;
    return quietest && threads.open.size > MOST_OPEN ? close(quietest) : [];
  }

  return { read, finish: () => [...traces.keys()].flatMap(close) };
}
