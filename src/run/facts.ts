/**
 * What the guards need of an event's text, without the text. They are normally read from the text each time, so a
 * better reader applies to old runs. Only an export without content stores them.
 *
 * Equal things share a number. A signature keeps its number for the whole run, and the rest for one agent in one turn.
 */
import * as z from "zod";
import { count } from "./values.ts";

/**
 * What a call appears to do. This is a guess from the tool's name and its arguments:
 * - `read` and `write`;
 * - `pause` lets time pass, as `sleep 5` does;
 * - `press` sends a key, whose effect its result does not show;
 * - `watch` looks at something that may still be drawing, such as a screen, or a terminal into which it types nothing;
 * - `follow` reads the log of a job, which grows by itself;
 * - `note` keeps the agent's own thoughts, and neither learns nor changes anything.
 */
const effect = z.enum(["read", "write", "pause", "press", "watch", "follow", "note", "unknown"]);
export type Effect = z.infer<typeof effect>;

export const callFacts = z.object({
  /** Equal for calls that mean the same. */
  signature: count,
  /** Like `signature`, but noise such as a request id must match too. */
  exact: count,
  /** Equal for calls that match once lower-cased, which is the classic rule. */
  literal: count,
  /** Its arguments were recorded, and none is redacted. */
  hasArguments: z.boolean(),
  hasFreeText: z.boolean(),
  /** An argument is prose for a person to read, such as a message or a comment. */
  hasMessage: z.boolean(),
  effect,
  /**
   * What is new in this call, compared with earlier calls to its tool: another `item` (an id or a path), other search
   * `words` in the same form of request, or a rephrased `variant` of the request with a new term. `null` if nothing
   * is new.
   */
  asksAnew: z.enum(["item", "words", "variant"]).nullable(),
  /**
   * The recent calls whose results mention this call's subject, as a directory listing mentions a file that is then
   * read.
   */
  namedBy: z.array(count),
  /** Recent searches that share words with it. */
  resembles: z.array(z.object({ call: count, similarity: z.number() })),
});
export type CallFacts = z.infer<typeof callFacts>;

/**
 * What a result's wording suggests. Each is a guess:
 * - `short`: an answer or a receipt, and no document;
 * - `terse`: a few words, such as "2 failed";
 * - `page`: a snapshot of a page with numbered elements;
 * - `silent`: nothing but "ok";
 * - `echo`: only words from its own call;
 * - `miss`: it found nothing, or its item is absent;
 * - `transient`: an error that a retry may fix, such as a 503;
 * - `rejected`: the call was turned away before it did its work, as with a 403 or a wrong argument;
 * - `pending`: the work is still under way;
 * - `more`: another page follows;
 * - `trouble`: it succeeded, and says that something else is failing;
 * - `objection`: that trouble is a reviewer turning the work down;
 * - `offloaded`: the output was too large, and this only says where it was put;
 * - `skipped`: the call was never carried out.
 */
const sign = z.enum([
  "short",
  "terse",
  "page",
  "silent",
  "echo",
  "miss",
  "transient",
  "rejected",
  "pending",
  "more",
  "trouble",
  "objection",
  "offloaded",
  "skipped",
]);
export type Sign = z.infer<typeof sign>;

export const resultFacts = z.object({
  /** Equal for results that are the same without their noise. */
  content: count,
  /** Like `content`, but numbers are ignored too: "Sent message 41" matches "Sent message 42". */
  wording: count,
  /** `declared` if a status or an exit code says that it failed, and `guessed` if only its wording does. */
  failure: z.enum(["declared", "guessed"]).nullable(),
  /** Equal for failures with the same cause. */
  cause: count.nullable(),
  /** The share of its text that the agent had not seen, from 0 to 1. */
  novelty: z.number(),
  /**
   * When the agent last saw this text: the oldest call among the latest showings of its phrases. It is 0 if any
   * phrase is new.
   */
  seenSince: count,
  signs: z.array(sign),
});
export type ResultFacts = z.infer<typeof resultFacts>;

/**
 * Who wrote a message in the user's role. A `summary` is written by the harness, and replaces the history. Where the
 * message only says again what an earlier one said, its author does not matter: it is a `repeat`, or a `question` that
 * is asked again.
 */
export const messageFacts = z.object({
  speaker: z.enum(["person", "harness", "summary", "repeat", "question"]),
});
export type MessageFacts = z.infer<typeof messageFacts>;

const reflectionFacts = z.object({
  ready: z.boolean(),
  /** It names something in particular as missing. */
  specific: z.boolean(),
  /** It names what the previous reflection named. */
  sameGap: z.boolean(),
  /** It is the previous reflection, word for word. */
  sameText: z.boolean(),
});
export type ReflectionFacts = z.infer<typeof reflectionFacts>;

export const replyFacts = z.object({
  reflection: reflectionFacts.nullable(),
  /** How many times the reply repeats the same words, within its longest stretch that has no new phrase. */
  repeats: count,
  /** Neither the reply nor the message that it answers says anything new. */
  isStale: z.boolean(),
});
export type ReplyFacts = z.infer<typeof replyFacts>;

/** The most input tokens that a live guard would expect of an imported call, and of a forced answer after it. */
export const requestFacts = z.object({ next: count, forcedAnswer: count });
