/** The options that `createGuard` and `createAiSdkGuard` share. */
import * as z from "zod";
import { parsePolicy } from "../engine/policy-file.ts";
import { choosePreset } from "../engine/presets.ts";
import type { Ledger } from "../engine/supervisor/ledger.ts";
import { eventsOf, type RunEvent } from "../run/events.ts";
import { isObject } from "../run/json.ts";
import { priceAtRates } from "../run/prices/price.ts";
import { parseInput, shape, text, usd } from "./input.ts";
import { readRunFile } from "./run-file.ts";

function callback<Callback>() {
  return z.custom<Callback>((given) => typeof given === "function", { error: "a function" }).optional();
}

export const guardOptions = {
  policy: z.unknown().optional(),
  price: shape({
    inputUsdPerMillion: usd,
    outputUsdPerMillion: usd,
    cacheReadUsdPerMillion: usd.optional(),
    cacheWriteUsdPerMillion: usd.optional(),
    cacheWrite1hUsdPerMillion: usd.optional(),
  }).optional(),
  mode: z.enum(["enforce", "observe"], { error: '"enforce" or "observe"' }).optional(),
  onEvent: callback<(event: RunEvent) => unknown>(),
  check: callback<(answer: string) => unknown>(),
  measure: callback<() => unknown>(),
  ledger: z
    .custom<Ledger>((given) => isObject(given) && typeof given.claim === "function", {
      error: "an object with a claim function",
    })
    .optional(),
  from: z.string({ error: "the text that toFile() gave" }).nullish(),
};

const checked = z.object(
  { passed: z.boolean({ error: "true or false" }), why: text.default("") },
  { error: "{ passed, why }" },
);
const measured = z.object(
  {
    name: text,
    value: z.number({ error: "a number" }),
    better: z.enum(["higher", "lower"], { error: '"higher" or "lower"' }),
  },
  { error: "{ name, value, better }" },
);

const claimed = z.object(
  {
    todayUsd: z.number({ error: "a number" }),
    granted: z.boolean({ error: "true or false" }),
  },
  { error: "{ todayUsd, granted, settle }" },
);

/**
 * Validates each claim. A missing claim, or a total that a database returned as a string, would silently break the
 * daily budget.
 */
function checkedLedger(ledger: Ledger): Ledger {
  return {
    async claim(claimUsd, allows) {
      const claim = await ledger.claim(claimUsd, allows);
      parseInput(claimed, claim, "ledger.claim()");
      return claim;
    },
  };
}

export type LibrarySettings = ReturnType<typeof settingsOf>;

export function settingsOf(options: z.infer<z.ZodObject<typeof guardOptions>>) {
  const { price, mode, onEvent, check, measure, ledger } = options;
  const from = typeof options.from === "string" ? readRunFile(options.from) : undefined;
  const earlier = eventsOf(from?.events ?? [], "leg-started").findLast((leg) => leg.policy)?.policy;
  const given = options.policy ?? (earlier && { ...earlier, extends: "unguarded" });
  const rates = price && {
    inputUsd: price.inputUsdPerMillion,
    outputUsd: price.outputUsdPerMillion,
    cacheReadUsd: price.cacheReadUsdPerMillion,
    cacheWriteUsd: price.cacheWriteUsdPerMillion,
    cacheWrite1hUsd: price.cacheWrite1hUsdPerMillion,
  };
  return {
    policy: (typeof given === "string" ? choosePreset(given) : parsePolicy(given ?? {})).policy,
    price: rates && priceAtRates(rates, "Your own rates"),
    lacksCachePrice: rates !== undefined && rates.cacheReadUsd === undefined,
    check: check && ((answer: string) => parseInput(checked, check(answer), "check()")),
    measure: measure && (() => parseInput(measured, measure(), "measure()")),
    mode,
    onEvent,
    ledger: ledger && checkedLedger(ledger),
    from,
  };
}
