import type { ReflectionFacts } from "../../run/facts.ts";
import { keywordsOf, similarity } from "./wording.ts";

export interface Reflection {
  ready: boolean;
  /** What the model says that it lacks. A reply in no known form is taken whole. */
  missing: string;
}

const MISSING = /(?:^\W*[Mm]issing|\bMISSING)\W*:[\s*]*(.*)/m;
const NOTHING = /^\W*(?:nothing|none|n\/a)(?: (?:else|more|further))?\W*(?:$|DONE)/i;
/** A model that lacks nothing may leave the line blank, or put its "DONE" there. */
const BLANK = /^(?:\W*DONE\W*|[\s"*.–—-]*)$/;
/** The word must open a line or a sentence: "the job is not yet DONE" is about the job. */
const SAYS_DONE = /(?:^[^\p{L}\n]*(?:[Ll]ine 2\W*|[Ss]tatus\W*)?|[.!] \W*)(?:DONE\b|[Dd]one\W*$)/mu;

export function parseReflection(text: string): Reflection {
  const missing = MISSING.exec(text)?.[1]?.trim();
  const ready = missing === undefined ? SAYS_DONE.test(text) : NOTHING.test(missing) || BLANK.test(missing);
  return { ready, missing: missing ?? text.trim() };
}

const VAGUE = keywordsOf(
  "more further additional other information info data detail details context research sources evidence " +
    "something anything nothing none else need needed still yet sure not unknown unclear",
);

/** Two gaps are the same where they are more alike than not. */
const SAME_GAP = 0.5;

export function readReflection(text: string, previous: string | undefined): ReflectionFacts {
  const { ready, missing } = parseReflection(text);
  const gap = keywordsOf(missing);
  const before = previous === undefined ? undefined : parseReflection(previous);
  return {
    ready,
    specific: [...gap].some((word) => !VAGUE.has(word)),
    sameGap: before?.ready === false && similarity(gap, keywordsOf(before.missing)) > SAME_GAP,
    sameText: text.trim() === previous?.trim(),
  };
}
