import type { CheckResult } from "../trace/values.ts";

export function passesIf(condition: boolean, otherwise: string): CheckResult {
  return { passed: condition, why: condition ? "" : otherwise };
}

/** Each key says what the answer must cover, without giving away what its pattern looks for. */
export function mustCover(points: Record<string, RegExp>): (answer: string) => CheckResult {
  return (answer) => {
    const missing = Object.keys(points).filter((point) => !points[point]?.test(answer));
    return passesIf(missing.length === 0, `It does not give ${missing.join(", or ")}.`);
  };
}
