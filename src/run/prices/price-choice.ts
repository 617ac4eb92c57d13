import * as z from "zod";

/** A price as the user typed it. `default` is the list price of a billed model, and the typical rate for any other. */
export const priceChoice = z.object({
  source: z.enum(["default", "as", "own"]),
  asModel: z.string(),
  inputUsd: z.string(),
  outputUsd: z.string(),
});
export type PriceChoice = z.infer<typeof priceChoice>;
