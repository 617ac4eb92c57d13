/**
 * Gemini CLI's log is a series of edits to the history that the model is sent. What an edit takes out still happened
 * and was paid for, so every message is kept here, and the loss is marked as a compaction.
 */
import type { JsonObject } from "../../../run/json.ts";
import { idOf, objectOf, objectsOf } from "../fields.ts";

export const COMPACTION = "compaction";

export class GeminiCliLog {
  /** In the order in which they were first written. */
  readonly #entries: JsonObject[] = [];
  readonly #byId = new Map<string, JsonObject>();
  /** The ids of the messages that the model is still sent. */
  readonly #history = new Set<string>();

  get entries(): readonly JsonObject[] {
    return this.#entries;
  }

  apply(line: JsonObject): void {
    const { messages } = objectOf(line.$set ?? line);
    if (Array.isArray(messages)) this.#replaceHistory(objectsOf(messages));
    else if ("$rewindTo" in line) this.#rewindTo(idOf(line.$rewindTo) ?? "");
    else if ("$patch" in line) this.#patch(objectOf(line.$patch));
    else if ("type" in line) this.#write(line);
  }

  /** A reply is written again as its tokens, calls and results become known. */
  #write(message: JsonObject): string {
    const id = idOf(message.id) ?? `#${this.#entries.length}`;
    const entry = { ...message };
    const earlier = this.#byId.get(id);
    if (earlier) Object.assign(earlier, entry);
    else this.#entries.push(entry);
    this.#byId.set(id, earlier ?? entry);
    this.#history.add(id);
    return id;
  }

  /** A known message keeps its content, since the new history may have masked its results. */
  #replaceHistory(messages: JsonObject[]): void {
    const kept = new Set(
      messages.map((message) => {
        const id = idOf(message.id) ?? "";
        return this.#byId.has(id) ? id : this.#write(message);
      }),
    );
    this.#remove([...this.#history].filter((id) => !kept.has(id)));
  }

  /** Its `updates` restate or mask what is already known. */
  #patch({ removeIds }: JsonObject): void {
    if (Array.isArray(removeIds)) this.#remove(removeIds.flatMap((id) => idOf(id) ?? []));
  }

  #rewindTo(id: string): void {
    const ids = [...this.#history];
    this.#remove(ids.slice(Math.max(0, ids.indexOf(id))));
  }

  #remove(ids: string[]): void {
    const removed = new Set(ids.filter((id) => this.#history.delete(id)).map((id) => this.#byId.get(id)));
    if (![...removed].some((message) => message?.type === "gemini")) return;
    // Before it drops the old history, a compaction writes a summary, a stock answer and copies of the latest turns.
    const start = this.#entries.findLastIndex((entry) => removed.has(entry) || isReply(entry)) + 1;
    if (this.#entries.slice(start).some(({ type }) => type === "gemini")) this.#entries.length = start;
    this.#entries.push({ type: COMPACTION });
  }
}

/** Gemini CLI also writes messages in the model's name, as a bare list of parts. */
export function isReply({ type, content, model, tokens, toolCalls }: JsonObject): boolean {
  return type === "gemini" && Boolean(model ?? tokens ?? toolCalls ?? !Array.isArray(content));
}
