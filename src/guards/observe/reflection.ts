import type { ReflectionSeen } from "../observation.ts";
import { keywordsOf, similarity } from "./wording.ts";

export interface Reflection {
  ready: boolean;
  /** What the model says that it lacks. A reply in no known form is taken whole. */
  missing: string;
}

export function parseReflection(text: string): Reflection {
  const missing = /^\W*missing\W*:[\s*]*(.*)/im.exec(text)?.[1]?.trim();
  const lacksNothing = missing === undefined || /^\W*(?:nothing|none|n\/a)?\W*$/i.test(missing);
  const saysDone = /^\W*(?:\w+\W*:\W*)?done\W*$/im.test(text) || /(?<!NOT )\bDONE\W*$|^\W*DONE\b/.test(text);
  return { ready: saysDone && lacksNothing, missing: missing ?? text.trim() };
}

const VAGUE = keywordsOf(
  "more further additional other information info data detail details context research sources evidence " +
    "something anything nothing none else need needed still yet sure not unknown unclear",
);

/** Two gaps are the same where they are more alike than not. */
const SAME_GAP = 0.5;

export function seeReflection(text: string, previous: string | undefined, afterStep: number): ReflectionSeen {
  const { ready, missing } = parseReflection(text);
  const gap = keywordsOf(missing);
  const before = previous === undefined ? undefined : parseReflection(previous);
  return {
    afterStep,
    ready,
    specific: [...gap].some((word) => !VAGUE.has(word)),
    sameGap: before?.ready === false && similarity(gap, keywordsOf(before.missing)) > SAME_GAP,
    sameText: text.trim() === previous?.trim(),
  };
}
