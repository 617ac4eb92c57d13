import type { EventOf } from "../../run/events.ts";
import type { MessageFacts } from "../../run/facts.ts";
import { speakerOf } from "../harness/read.ts";
import { stripCounters } from "./noise.ts";
import { isNudge } from "./nudge.ts";
import { hasAttachment } from "./talk.ts";

/** After this long with nothing happening, things may have changed, and the same words are a new request. */
const LONGEST_PAUSE_MS = 60_000;
const ASKS = /[?？]\W*$/;

/** Tells who sent each message in the user's role, and whether it says anything new. */
export class Messages {
  /** Without their numbers, since a harness may number its nudges. */
  readonly #wordings = new Set<string>();
  /** Without the numbers that count tries. Other numbers may name different things. */
  readonly #said = new Set<string>();
  #lastMs = 0;
  #awaitsAnswer = false;

  /** A reply that is new and asks something makes the next message new too, even another "Yes". */
  noteReply(text: string, { isStale }: { isStale: boolean }): void {
    this.#awaitsAnswer = !isStale && /[?？]|\b(?:confirm|yes\/no)\b/i.test(text.slice(-300));
  }

  noteActivity(atMs: number): void {
    this.#lastMs = atMs;
  }

  speakerOf({ text, injected, lane, atMs, waitedMs = 0 }: EventOf<"user-said">): MessageFacts["speaker"] {
    const speaker = speakerOf(text);
    if (speaker !== "person") return speaker;
    if (injected || isNudge(text, isKnown(this.#wordings, text.replace(/\d+/g, "")))) return "harness";

    const isRepeat = isKnown(this.#said, `${lane} ${stripCounters(text).trim()}`);
    const isNew =
      !isRepeat ||
      this.#awaitsAnswer ||
      hasAttachment(text) ||
      atMs - this.#lastMs + waitedMs > LONGEST_PAUSE_MS;
    return isNew ? "person" : ASKS.test(text) ? "question" : "repeat";
  }
}

/** It is known from then on. */
function isKnown(texts: Set<string>, text: string): boolean {
  const { size } = texts;
  return texts.add(text).size === size;
}
