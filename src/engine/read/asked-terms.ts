import type { CallFacts } from "../../run/facts.ts";
import type { CallParts } from "./signature.ts";

const TERM = /[\p{L}\p{N}_./@-]+/gu;

/** An argument of up to this many terms is a name, or a short command about one. */
const BARE_TERMS = 4;

/** What has been asked of one tool. Its calls are counted from 1. */
interface Asked {
  calls: number;
  /** How many different terms the last call had. */
  lastTerms: number;
  lastCallWith: Map<string, number>;
}

/**
 * Tells a survey of many items (`get_user 1`, `get_user 2`) from rephrasings of one request. Both can get the same
 * answer every time, but only the second is a loop.
 */
export class AskedTerms {
  readonly #byTool = new Map<string, Asked>();

  /** Records a call, and returns what is new in it for its tool. See `asksAnew` in `run/facts.ts`. */
  add(tool: string, { subjects, freeText, hasOnlyNames }: CallParts): CallFacts["asksAnew"] {
    const asked: Asked = this.#byTool.get(tool) ?? { calls: 0, lastTerms: 0, lastCallWith: new Map() };
    this.#byTool.set(tool, asked);
    const { lastTerms, lastCallWith } = asked;
    const call = (asked.calls += 1);
    let [terms, added] = [0, 0];
    let isUnheard = false;
    let isItemUnheard = false;
    for (const [place, text] of [...subjects, ...freeText].entries()) {
      for (const term of text.match(TERM) ?? []) {
        const before = lastCallWith.get(term);
        if (before === call) continue;
        lastCallWith.set(term, call);
        terms += 1;
        if (before !== call - 1) added += 1;
        isUnheard ||= before === undefined;
        isItemUnheard ||= before === undefined && (hasOnlyNames || place < subjects.length);
      }
    }
    asked.lastTerms = terms;

    // A survey swaps a name or two in a fixed request, or asks in little more than names. A variant is rephrased.
    const isSwap = terms === lastTerms && added <= Math.max(2, subjects.length);
    const isBare = terms <= BARE_TERMS * Math.max(1, subjects.length) && added > terms / 2;
    if (!isUnheard) return null;
    if (!isSwap && !isBare && lastTerms > 0) return "variant";
    return isItemUnheard ? "item" : "words";
  }
}
