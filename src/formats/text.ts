import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** UTF-8, or whatever a byte-order mark says, as the Encoding Standard decodes it. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, "utf-8");
}
