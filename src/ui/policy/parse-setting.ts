import { GUARD_OF, type GuardKey } from "../../engine/policy.ts";
import { parseNumber, type Units } from "../kit/parse-number.ts";

const SECONDS: Units = { s: 1, sec: 1, seconds: 1, min: 60, minute: 60, minutes: 60, h: 3600 };
const SHARE: Units = { "%": 0.01 };

/** Reads a setting as its row shows it, such as "50k", "2 min", "70% alike" or "every 3". */
export function parseSetting(name: GuardKey, key: string, typed: string): number {
  if (/seconds$/i.test(key)) return parseNumber(typed, SECONDS);
  const { main } = GUARD_OF[name];
  const shown = main?.key === key ? main.format(2) : "";
  const ownWords = new Set(shown.match(/[a-z]{2,}/g)?.flatMap((word) => [word, word.replace(/s$/, "")]));
  const text = typed.replace(/[a-z]{2,}/gi, (word) => (ownWords.has(word.toLowerCase()) ? "" : word));
  return parseNumber(text, shown.includes("%") ? SHARE : undefined);
}
