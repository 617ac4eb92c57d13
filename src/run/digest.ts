import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";

const encoder = new TextEncoder();

/** SHA-256 in hex. It needs no secure context, unlike the browser's own. */
export function digestOf(text: string): string {
  return bytesToHex(sha256(encoder.encode(text)));
}
