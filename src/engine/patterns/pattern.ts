import type { Sign } from "../../run/facts.ts";
import type { JsonObject } from "../../run/json.ts";
import type { ReplySeen, ResultSeen } from "../observation.ts";

/** One way of looping. A guard recognises it, and all that is said about such a loop is here. */
export interface Pattern {
  /** Its name in JSON. */
  kind: string;
  label: string;
  /** The id of the lesson that teaches it. */
  lesson: string;
  /** Where several patterns fit the same calls, the loop is named after the highest. */
  specificity: number;
  /** It fits almost any loop, so a stop for it takes the name of a more specific pattern that fits too. */
  isCatchAll?: boolean;
  /** What goes wrong, in words that hold for any such loop. `tools` are its tools in words. */
  headline(tools: string): string;
  /** What to quote from the run as the cause. */
  cause: "error" | "result" | "round" | "calls" | "queries" | "words";
  /** Besides those that bring nothing, the calls between its tries that are wasted too. */
  alsoWastes?: (result: ResultSeen) => boolean;
  /** The changes to a policy that are meant for it, the gentlest first. */
  limits: Limit[];
  /** What to change in the tools or the prompt. */
  remedies(loop: LoopFacts): (Advice | false)[];
}

export interface Limit {
  title: string;
  /** A part of a policy file. */
  change: Record<string, JsonObject>;
}

/** What a pattern's remedies may depend on. */
export interface LoopFacts {
  /** The tool of the call that shows the cause, and the signs of its result. */
  tool: string;
  signs: readonly Sign[];
  /** That tool is a shell or a browser, which cannot be told what to answer. */
  isOpenEnded: boolean;
  /** The results of the calls that fit the pattern, as far as they ran. */
  results: ResultSeen[];
  replies: ReplySeen[];
}

export interface Advice {
  /** One short sentence that says what to do. */
  title: string;
  /** The evidence for it in the run. */
  detail: string;
  /** To add to the system prompt. Advice without one is about the cause. */
  line?: string;
  /** It means changing the tool itself, which a coding agent's user cannot do. */
  changesTool?: boolean;
}
