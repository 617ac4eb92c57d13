/** The settings that a guard can have, and the pieces of its slider. */
import * as z from "zod";
import { plural } from "../run/words.ts";

export interface Setting<Value> {
  /** Its error is what a wrong value "must be". */
  schema: z.ZodType<Value>;
  byDefault: Value;
  label: string;
  /** For a setting that is one of a few words. */
  choices?: readonly string[];
}

export const flagSchema = z.boolean({ error: "true or false" });

export function wholeSchema(min: number) {
  const error = `a whole number of ${min} or more`;
  return z.int({ error }).min(min, { error });
}

export function oneOfSchema<const Choice extends string>(choices: readonly Choice[]): z.ZodType<Choice> {
  return z.literal(choices, { error: `one of ${choices.map((choice) => `"${choice}"`).join(", ")}` });
}

export function whole(label: string, byDefault: number, { min = 1 } = {}): Setting<number> {
  return { label, byDefault, schema: wholeSchema(min) };
}

export function positive(label: string, byDefault: number): Setting<number> {
  const error = "a number above 0";
  return { label, byDefault, schema: z.number({ error }).gt(0, { error }) };
}

export function share(label: string, byDefault: number): Setting<number> {
  return { label, byDefault, schema: z.number({ error: "a number from 0 to 1" }).min(0).max(1) };
}

/** It is off by default. */
export function flag(label: string): Setting<boolean> {
  return { label, byDefault: false, schema: flagSchema };
}

/** The first choice is the default. */
export function oneOf<const Choice extends string>(
  label: string,
  choices: readonly [Choice, ...Choice[]],
): Setting<Choice> {
  return { label, choices, byDefault: choices[0], schema: oneOfSchema(choices) };
}

export function range(from: number, to: number, step = 1): number[] {
  const length = Math.round((to - from) / step) + 1;
  return Array.from({ length }, (_, index) => Number((from + index * step).toFixed(2)));
}

/** 1, 1.5, 2, 3, 4, 5, 7.5, 10 and so on, over some powers of ten. */
export function decades(from: number, count: number): number[] {
  return range(0, count - 1).flatMap((power) =>
    [1, 1.5, 2, 3, 4, 5, 7.5].map((base) => Number((base * from * 10 ** power).toPrecision(2))),
  );
}

const withAllDigits = (minimumFractionDigits: number) => (value: number) =>
  value.toLocaleString("en-US", { minimumFractionDigits, maximumFractionDigits: 20 });

export const inFull = withAllDigits(0);
export const inDollars = (usd: number) => `$${withAllDigits(2)(usd)}`;
export const counted = (noun: string) => (count: number) => plural(count, noun);
