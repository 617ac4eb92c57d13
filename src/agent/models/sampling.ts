import { InputError } from "../../run/input-error.ts";
import type { Sampling } from "../../run/values.ts";

export function parseTemperature(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(text.trim()) && Number(text) <= 2) return Number(text);
  throw new InputError("The temperature must be a number from 0 to 2, such as 0.7.");
}

/** Only the settings that are set. */
export function samplingOf({ temperature, effort }: Sampling): Sampling {
  return { ...(temperature !== undefined && { temperature }), ...(effort && { effort }) };
}
