/** Each prompt repeats the conversation so far. This finds what is new in it. */
import type { Json } from "../../../trace/json.ts";
import { readMoves } from "../messages/shapes.ts";
import type { Move, TracedCall, UserMove } from "../trace.ts";
import { argsKey } from "./requests.ts";

/** smolagents hands a result back as a user message. */
const OBSERVATION = /^(?:Call id: .*\n)?Observation:\n/;

/** The prompts of one lane. */
export class History {
  readonly #timesSaid = new Map<string, number>();
  readonly #awaited = new Map<string, TracedCall[]>();
  #latestCalls: TracedCall[] = [];

  awaitResults(calls: TracedCall[]): void {
    this.#latestCalls = calls;
    for (const call of calls) {
      const stack = this.#awaited.get(keyOf(call)) ?? [];
      this.#awaited.set(keyOf(call), stack);
      stack.push(call);
    }
  }

  /** Fills in the results that no tool span recorded, and gives the user's new messages. */
  read(prompt: Json[]): UserMove[] {
    if (prompt.length === 0) return [];
    // A provider that keeps the history is sent results without their calls, so the calls are put back.
    const calls = this.#latestCalls.map(({ id, tool, args }) => ({ id, name: tool, args }));
    const moves = readMoves([{ role: "assistant", tool_calls: calls }, ...prompt]);
    this.#takeResults(moves);
    // Agents can share a lane, so an observation is for a call only if this prompt's last reply names it.
    const lastWords = moves.findLast((move) => move.type === "agent")?.text ?? "";
    const observed = this.#latestCalls
      .filter(({ tool, result }) => !result && lastWords.includes(tool))
      .reverse();
    const messages = this.#newMessages(moves).flatMap((move) => unlessObservation(move, observed));
    this.#latestCalls = [];
    return messages;
  }

  #takeResults(moves: Move[]): void {
    for (const repeated of moves.flatMap((move) => (move.type === "agent" ? move.calls : [])).reverse()) {
      const call = this.#awaited.get(keyOf(repeated))?.pop();
      if (!call || !repeated.result) continue;
      call.result = {
        ...call.result,
        text: call.result?.text ?? repeated.result.text,
        failed: call.result?.failed === true || repeated.result.failed,
      };
    }
  }

  #newMessages(moves: Move[]): UserMove[] {
    const isFirst = this.#timesSaid.size === 0;
    const lastReply = moves.findLastIndex((move) => move.type === "agent");
    const timesInPrompt = new Map<string, number>();
    const fresh: UserMove[] = [];
    let latest: UserMove | undefined;
    for (const [index, move] of moves.entries()) {
      if (move.type !== "user" || move.injected) continue;
      latest = move;
      const times = (timesInPrompt.get(move.text) ?? 0) + 1;
      timesInPrompt.set(move.text, times);
      if (times <= (this.#timesSaid.get(move.text) ?? 0)) continue;
      this.#timesSaid.set(move.text, times);
      // What came before the last reply was answered already, perhaps in an earlier trace.
      if (index > lastReply) fresh.push(move);
    }
    return isFirst && latest && fresh.length === 0 ? [latest] : fresh;
  }
}

/** An observation becomes the result of the next awaited call, and is else the harness's words. */
function unlessObservation(move: UserMove, awaited: TracedCall[]): UserMove[] {
  if (!OBSERVATION.test(move.text)) return [move];
  const call = awaited.pop();
  if (!call) return [{ ...move, injected: true }];
  call.result = { text: move.text.replace(OBSERVATION, ""), failed: false };
  return [];
}

function keyOf({ id, tool, args }: TracedCall): string {
  return id ? `id ${id}` : argsKey(tool, args);
}
