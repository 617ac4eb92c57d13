import type { Usage } from "../values.ts";
import { HOUR_WRITE_FACTOR, inputPartsOf, priceAtRates, type Price } from "./price.ts";

/** What hosted models commonly charge, as multiples of their price for input. */
const USUAL = { cacheRead: 0.1, cacheWrite: 1.25, output: 5 };
/** A fit outside this range comes from mixed models or rounded costs, and is no real price. */
const OUTPUT_RATIOS = { least: 1, most: 12 };

/** The rates that best explain what a run's calls cost. A trace gives costs, and a reservation needs rates. */
export class ImpliedPrice {
  /** The sums for a least-squares fit of each call's cost to its input and output tokens. */
  readonly sums = { inIn: 0, inOut: 0, outOut: 0, inUsd: 0, outUsd: 0, usual: 0, usd: 0 };

  add(usage: Usage | null, usd: number): void {
    if (!usage) return;
    const { uncached, read, write, hourWrite } = inputPartsOf(usage);
    const input =
      uncached + read * USUAL.cacheRead + write * USUAL.cacheWrite + hourWrite * HOUR_WRITE_FACTOR;
    const output = usage.outputTokens;
    const sums = this.sums;
    sums.inIn += input * input;
    sums.inOut += input * output;
    sums.outOut += output * output;
    sums.inUsd += input * usd;
    sums.outUsd += output * usd;
    sums.usual += input + output * USUAL.output;
    sums.usd += usd;
  }

  /** Gives nothing until a call has had both tokens and a cost. */
  best(): Price | undefined {
    const { inIn, inOut, outOut, inUsd, outUsd, usual, usd } = this.sums;
    if (usual === 0) return undefined;
    const determinant = inIn * outOut - inOut ** 2;
    const fitted = {
      input: (inUsd * outOut - outUsd * inOut) / determinant,
      output: (outUsd * inIn - inUsd * inOut) / determinant,
    };
    const ratio = fitted.output / fitted.input;
    // Calls that all have the same mix of input and output cannot tell the two rates apart.
    const isSound =
      determinant > 1e-9 * inIn * outOut && ratio >= OUTPUT_RATIOS.least && ratio <= OUTPUT_RATIOS.most;
    const { input, output } = isSound ? fitted : { input: usd / usual, output: (usd / usual) * USUAL.output };
    return priceAtRates({ inputUsd: input * 1e6, outputUsd: output * 1e6 }, "Implied by the run's costs");
  }
}
