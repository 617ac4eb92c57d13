import type { CheckResult } from "../../run/values.ts";
import { formatList } from "../../run/words.ts";

export function passesIf(condition: boolean, otherwise: string): CheckResult {
  return { passed: condition, why: condition ? "" : otherwise };
}

/** A check cannot tell a wrong answer from one that leaves the point out, so the model is told that it may be either. */
export function wrongAbout(points: string[]): string {
  return `It is wrong or unsupported on ${formatList(points)}. Use the tools to find out, then give your whole answer again.`;
}

/** Each key names a point that the answer must get right, without giving away what its pattern looks for. */
export function mustCover(points: Record<string, RegExp>): (answer: string) => CheckResult {
  return (answer) => {
    const missed = Object.keys(points).filter((point) => !points[point]?.test(answer));
    return passesIf(missed.length === 0, wrongAbout(missed));
  };
}
