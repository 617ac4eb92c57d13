import type { Price } from "../../run/prices/price.ts";
import type { SdkModel } from "./sdk-types.ts";

/** Another server may charge anything for a well-known model, so only these sellers' list prices count. */
const SELLERS = new Set(["openai", "anthropic", "google"]);

/** The price list is large, so it is loaded only for a model that may be in it. */
export async function listPriceOf({ provider, modelId }: SdkModel): Promise<Price | undefined> {
  // The SDK writes "openai.responses" for a provider, and its gateway "openai/gpt-4o" for a model.
  const [seller = "", model = ""] =
    provider === "gateway" ? modelId.split("/") : [provider.split(".")[0], modelId];
  if (!SELLERS.has(seller)) return undefined;
  const { findListing } = await import("../../run/prices/list-price.ts");
  return findListing(model, seller)?.price;
}
