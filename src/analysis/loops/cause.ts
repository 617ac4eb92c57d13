/** The line that a loop quotes from its run. Each pattern names one of these ways to choose it. */
import type { Pattern } from "../../engine/patterns/pattern.ts";
import { commonest, groupBy, type Some } from "../../run/lists.ts";
import type { CallEntry, ModelEntry } from "../entries.ts";
import type { Finding } from "./finder.ts";
import {
  gistOf,
  isOpenEnded,
  quoteCall,
  quoteCalls,
  quoteResult,
  quoteSome,
  quoteTrouble,
  textOf,
  valuesOf,
} from "./quote.ts";
import { openingOf, tellingLine } from "./telling-line.ts";

export interface Cause {
  cause: string;
  /** What tells this loop from others of its kind with the same tools. It is empty where the tools say it all. */
  gist: string;
  /** The call that shows the cause. */
  example?: CallEntry;
  /** The cause is an error's own words. */
  isError?: boolean;
}

/** An id may happen to look like a word, so several errors are read, and the commonest wording is taken. */
const MOST_ERRORS_READ = 5;
/** A long loop says all that it has to say in its first calls. */
const MOST_CALLS_READ = 100;

export function causeOf({ pattern, fitting, first }: Finding): Cause {
  const [call, ...others] = fitting.slice(0, MOST_CALLS_READ).filter((entry) => entry.type === "call");
  if (pattern.cause === "words" || !call) return ofWords(fitting.filter((entry) => entry.type === "model"));
  return WAYS[pattern.cause]([call, ...others], first.type === "call" ? first : call);
}

/** `first` is the loop's fair first try. It has a result even where all the repeats were refused. */
type Way = (calls: Some<CallEntry>, first: CallEntry) => Cause;

const WAYS: Record<Exclude<Pattern["cause"], "words">, Way> = {
  error(calls) {
    const quoted = calls.slice(0, MOST_ERRORS_READ).map((example) => {
      const cause = tellingLine(textOf(example)) || "(an error with no message)";
      return { cause, gist: gistOf(cause, example.request.args), example, isError: true };
    });
    return commonest(quoted, ({ gist }) => gist)[0] as Cause;
  },

  result(calls, first) {
    const answered = calls.filter(({ seen }) => seen && seen.effect !== "pause");
    const alike = commonest(answered, (call) => gistOf(quoteResult(call), call.request.args));
    const [example = first] = alike;
    const isOneAnswer = alike.length >= 0.7 * answered.length;
    const signs = example.seen?.signs ?? [];
    const trouble = isOneAnswer ? quoteTrouble(example) : undefined;
    // What a shell or a browser gave back says less than what it was asked.
    const saysEnough =
      isOneAnswer && !isOpenEnded(example) && !signs.includes("silent") && !signs.includes("echo");
    const answer = trouble ?? (saysEnough ? quoteResult(example) : undefined);
    if (answer !== undefined)
      return {
        cause: answer,
        gist: gistOf(answer, example.request.args),
        example,
        isError: trouble !== undefined,
      };

    const isOneCall = new Set(answered.map(originalOf)).size <= 1;
    return {
      cause: isOneCall ? `${quoteCall(example, 110)} → ${quoteResult(example, 90)}` : quoteCalls(calls, ", "),
      gist: signs.includes("echo") ? "echo" : isOpenEnded(example) ? gistOf(quoteCall(example)) : "",
      example,
    };
  },

  round(calls, first) {
    // An error that each lap meets is why the agent goes round, except on a page: a click that times out often works.
    const failing = calls.filter((call) => !call.seen?.signs.includes("page") && quoteTrouble(call));
    const failures = commonest(failing, ({ seen }) => seen?.fingerprint);
    const [failed] = failures.length >= Math.max(2, calls.length / 4) ? failures : [];
    const trouble = failed && quoteTrouble(failed);
    if (trouble)
      return { cause: trouble, gist: gistOf(trouble, failed.request.args), example: failed, isError: true };

    // One "Next" button may lead round many pages.
    const isOneCall = calls.every((call) => call.seen && originalOf(call) === originalOf(first));
    const gists = calls.some(isOpenEnded) ? calls.map((call) => gistOf(quoteCall(call))) : [];
    return {
      cause: isOneCall
        ? quoteSome(
            calls.map((call) => quoteResult(call, 90)),
            " → ",
          )
        : quoteCalls(calls, " → "),
      gist: [...new Set(gists)].toSorted().join(),
      example: first,
    };
  },

  calls: (calls) => ({ cause: quoteCalls(calls, ", "), gist: "", example: calls[0] }),

  queries: (calls) => ({ cause: quoteSome(calls.map(queryOf), ", "), gist: "", example: calls[0] }),
};

function originalOf({ asked, request }: CallEntry): number {
  return asked?.repeat?.first ?? request.call;
}

function queryOf({ request }: CallEntry): string {
  const longest = valuesOf(request.args).reduce(
    (most, value) => (value.length > most.length ? value : most),
    "",
  );
  return `“${openingOf(longest, 60)}”`;
}

/** The reply that was given most often or, within one reply, the sentence that fills most of it. */
function ofWords(replies: ModelEntry[]): Cause {
  const texts = replies.map(({ outcome }) => outcome?.text ?? "");
  const sentences = (text = "") =>
    text.split(/(?<=[.!?])\s+|(?<=[。！？\n])/).flatMap((one) => one.trim() || []);
  const isWithinOne = replies.length === 1 && Boolean(replies[0]?.reply?.repeats);
  const alike = [...groupBy(isWithinOne ? sentences(texts[0]) : texts, (text) => text).values()];
  const weightOf = (same: string[]) => same.length * (isWithinOne ? (same[0]?.length ?? 0) : 1);
  const cause = openingOf(alike.toSorted((a, b) => weightOf(b) - weightOf(a))[0]?.[0] ?? "");
  return { cause, gist: gistOf(cause) };
}
