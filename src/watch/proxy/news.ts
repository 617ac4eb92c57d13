/** What a request adds to its run, found by the importers' `History`. */
import { History, isSaid } from "../../formats/import/messages/history.ts";
import type { TracedCall } from "../../formats/import/move.ts";
import type { EventDraft, RunEvent } from "../../run/events.ts";
import { Pairing } from "../../run/pairing.ts";
import type { ClientRequest } from "./client-request.ts";

export class News {
  #history: History | undefined;

  /** The next request will not continue the last one, so it is read by itself. */
  forget(): void {
    this.#history = undefined;
  }

  /** `calls` are those of the reply that the request follows, if it follows one. They get their results in place. */
  read(
    { prompt, outline }: ClientRequest,
    events: readonly RunEvent[],
    calls: TracedCall[] | null,
  ): EventDraft[] {
    const isFirst = events.length === 0;
    const isWoken = !this.#history && !isFirst;
    const history = (this.#history ??= new History({ isShared: false }));
    // A history is not stored, since each request repeats it: all that comes before the last reply is old.
    const old = prompt.messages.length - outline.keys.length + outline.lastReplyAt;
    if (isWoken) history.read({ ...prompt, messages: prompt.messages.slice(0, old) });
    const { text = "" } = events.findLast((event) => event.type === "model-replied") ?? {};
    if (calls) history.addReply([{ type: "agent", reply: null, text, calls }]);

    const moves = history.read(prompt);
    // Replies that the proxy never saw are not judged. It is too late to stop them.
    const latest = moves.slice(moves.findLastIndex(({ type }) => type === "agent") + 1);
    const task = isFirst && !latest.some(isSaid) ? moves.findLast(isSaid) : undefined;
    const said = [...(task ? [task] : []), ...latest].filter((move) => move.type === "user");
    const hasLost = isWoken && !prompt.isContinuation && hasLostResults(events, prompt.messages);
    const isCompacted = hasLost || (!isFirst && moves.some(({ type }) => type !== "user"));
    return [
      ...(isCompacted ? [{ type: "compacted" } as const] : []),
      ...said.map(({ text, injected }) => ({ type: "user-said", text, injected }) as const),
    ];
  }
}

/** Whether a result that was recorded since the last compaction is missing from the messages. */
function hasLostResults(events: readonly RunEvent[], messages: ClientRequest["prompt"]["messages"]): boolean {
  const results = messages.flatMap(({ parts }) => parts.filter((part) => part.type === "result"));
  const inView = new Set(results.map(({ id = "", text }) => `${id} ${text?.length}`));
  const recent = events.slice(events.findLastIndex(({ type }) => type === "compacted") + 1);
  return Pairing.of(recent).calls.some(
    ({ request, result }) =>
      result?.text && result.status !== "refused" && !inView.has(`${request.id} ${result.text.length}`),
  );
}
