import { InputError } from "../../run/input-error.ts";

const MAX_SEED = 2 ** 31 - 1;

export function parseSeed(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MAX_SEED) return Number(text);
  throw new InputError(`The seed must be a whole number from 0 to ${MAX_SEED}, not "${text}".`);
}
