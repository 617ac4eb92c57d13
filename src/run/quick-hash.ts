const GOLDEN_RATIO = 0x9e_37_79_b1 | 0;
/** A second multiplier gives a half of the hash that is unrelated to the first. */
const OTHER = 0x5f_35_64_95;

/** Takes one more value into a 32-bit hash. */
export function mix(hash: number, value: number, multiplier = GOLDEN_RATIO): number {
  const product = Math.imul(hash ^ value, multiplier);
  return product ^ (product >>> 15);
}

type Sums = Int32Array & [number, number];

/**
 * A 64-bit hash of JSON data, in which the order of an object's keys does not count. It is the sum of a hash for each
 * value and the path to it, so nothing has to be sorted or written out. It guards against chance, not against forgery.
 */
export function quickHashOf(data: unknown): string {
  const sums = new Int32Array(2) as Sums;
  add(sums, data, 1);
  return sums.join();
}

function add(sums: Sums, value: unknown, path: number): void {
  if (typeof value === "string") return addText(sums, value, path);
  // All else is hashed under another path, so that 1 differs from "1".
  if (typeof value !== "object" || value === null) return addText(sums, String(value), ~path);
  addText(sums, Array.isArray(value) ? "[" : "{", ~path);
  for (const key in value) {
    const inner = (value as Record<string, unknown>)[key];
    if (inner !== undefined) add(sums, inner, pathTo(key, path));
  }
}

function addText(sums: Sums, text: string, path: number): void {
  const { length } = text;
  let one = mix(path, length);
  let other = mix(path, length, OTHER);
  for (let place = 0; place < length; place += 2) {
    const pair = text.charCodeAt(place) | (place + 1 < length ? text.charCodeAt(place + 1) << 16 : 0);
    one = mix(one, pair);
    other = mix(other, pair, OTHER);
  }
  sums[0] += one;
  sums[1] += other;
}

function pathTo(key: string, from: number): number {
  const { length } = key;
  let path = mix(from, length, OTHER);
  for (let place = 0; place < length; place += 1) path = mix(path, key.charCodeAt(place));
  return path;
}
