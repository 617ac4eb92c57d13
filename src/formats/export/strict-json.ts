/** Text that was cut short can end in half a character, and strict readers refuse a whole file for it. */
export function toStrictJson(value: unknown, indent?: number): string {
  const mend = (_: string, inner: unknown) =>
    typeof inner === "string" ? inner.replace(/\p{Surrogate}/gu, "\uFFFD") : inner;
  return `${JSON.stringify(value, mend, indent)}\n`;
}
