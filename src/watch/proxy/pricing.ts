import { findListing, sellerAt } from "../../run/prices/list-price.ts";
import { ownPriceOf, type OwnPrices } from "../../run/prices/own-prices.ts";
import type { Price } from "../../run/prices/price.ts";

/** Clients choose the models' names, so the cache is emptied at this size. */
const MOST_MODELS = 200;
const prices = new Map<string, Price | undefined>();

/** The user's own price. Else the list price at this upstream or, as for an imported trace, that of whoever makes a model of this name. */
export function priceOf(model: string, upstream: URL, given?: OwnPrices): Price | undefined {
  const own = ownPriceOf(model, given);
  if (own) return own;
  const key = `${upstream.href} ${model}`;
  if (prices.has(key)) return prices.get(key);
  if (prices.size >= MOST_MODELS) prices.clear();
  const listing =
    findListing(model, sellerAt(upstream.href)) ?? findListing(model.replace(/^.*\//, ""), undefined);
  prices.set(key, listing?.price);
  return listing?.price;
}
