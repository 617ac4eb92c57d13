/** Requests logged with their responses. Each request repeats the history, which is read only once. */
import type { Json } from "../../../run/json.ts";
import { hintsIn, isMainAgent, type Hints } from "../../conversations/hints.ts";
import { Marks } from "../../conversations/marks.ts";
import { OpenConversations } from "../../conversations/match.ts";
import { outlineOfRequest, type Outline } from "../../conversations/outline.ts";
import { idOf, objectOf, stringOf, unwrapped } from "../fields.ts";
import { FIT, type Format, type FormatReader } from "../format.ts";
import type { Move } from "../move.ts";
import type { Trace } from "../trace.ts";
import { automaticCallsIn } from "./blocks/gemini.ts";
import { Conversation } from "./conversation.ts";
import { History } from "./history.ts";
import { isResponse, readMessage, readMessages, type LoggedMessage } from "./message.ts";
import { isForeign } from "./recognise.ts";
import { isRequest, requestDialect, requestItems, withSettings } from "./request.ts";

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

/** One agent's conversation. A coding agent's session has several, and they make one run. */
interface Thread {
  history: History;
  /** The system prompt of its first request. */
  system: string;
  hints: Hints;
  moves: Move[];
  run: LoggedRun;
}

interface LoggedRun {
  trace: Trace;
  threads: Thread[];
  session: string | undefined;
  /** How many of its threads may still go on. */
  open: number;
}

function createReader(): FormatReader {
  const threads = new OpenConversations<Thread>(MOST_OPEN);
  /** In the order that they began. */
  const runs = new Set<LoggedRun>();

  function startThread({ system }: Outline, hints: Hints, file: string): Thread {
    const { session } = hints;
    const trace: Trace = { id: null, file, success: null, moves: [] };
    const run = (session && [...runs].find((one) => one.session === session)) || {
      trace,
      threads: [],
      session,
      open: 0,
    };
    const thread = { history: new History({ isShared: false }), system, hints, moves: [], run };
    runs.add(run);
    run.open += 1;
    run.threads.push(thread);
    return thread;
  }

  function read(record: Json, file: string): Trace[] {
    const { request, response } = exchangeOf(record);
    const messages = readMessages(requestItems(request));
    const [outline, hints] = [outlineOfRequest(request, messages), hintsOf(record)];
    // A log does not say whether a request was retried, and one that is sent again has the same history.
    const marks = new Marks(outline, { ...hints, isRetry: true, isFirstTry: false, isLogged: true });
    const thread = threads.find(marks) ?? startThread(outline, hints, file);

    const prompt = {
      messages,
      joinsReplies: requestDialect(request) !== "chat",
      isContinuation: !!outline.link,
    };
    const reply = readMessage(response);
    const moves = [
      ...thread.history.read(prompt),
      ...(reply ? addReply(thread.history, reply, response) : []),
    ];
    const { tools } = withSettings({ id: null, file, success: null, moves }, request);
    for (const list of [thread.moves, thread.run.trace.moves]) for (const move of moves) list.push(move);
    if (tools) thread.run.trace.tools = tools;

    const awaits = reply && marks.ofReply(reply, [idOf(objectOf(response).id), outline.link]);
    // Many requests may follow one example reply, so only a link ties an unanswered one to what it follows.
    const unanswered = { follows: outline.link ? marks.follows : [] };
    const run = threads.note(thread, marks, awaits ? { awaits, follows: [], open: [] } : unanswered)?.run;
    return run && (run.open -= 1) === 0 && runs.delete(run) ? [traceOf(run)] : [];
  }

  return { read, finish: () => [...runs].map(traceOf) };
}

function hintsOf(record: Json): Hints {
  const { request, headers } = objectOf(record);
  const logged = Object.entries(objectOf(objectOf(request).headers ?? headers));
  return hintsIn((name) => stringOf(logged.find(([key]) => key.toLowerCase() === name)?.[1]));
}

function addReply(history: History, reply: LoggedMessage, response: Json): Move[] {
  const conversation = new Conversation();
  for (const message of readMessages(automaticCallsIn(response))) conversation.add(message);
  conversation.add({ ...reply, isWhole: true });
  history.addReply(conversation.moves);
  return conversation.moves;
}

/** The longest of the main agent's threads is the run's own, and each other thread gets a lane. */
function traceOf({ trace, threads }: LoggedRun): Trace {
  const lengthOf = ({ hints, moves }: Thread) => (isMainAgent(hints) ? moves.length : 0);
  const main = threads.reduce((longest, thread) => (lengthOf(thread) > lengthOf(longest) ? thread : longest));
  for (const [place, thread] of threads.entries())
    for (const move of thread === main ? [] : thread.moves) move.lane = `thread ${place + 1}`;
  const unread = threads.flatMap(({ history }) => history.unread);
  return { ...trace, ...(main.system && { system: main.system }), unread };
}
