import fc from "fast-check";
import { expect, it } from "vitest";
import { asciiTable, hasStretch } from "./chars.ts";

it("finds a stretch wherever a pattern finds one", () => {
  const texts = fc.string({ unit: fc.constantFrom("a", "b", "a", "b", " ", "é", "š"), maxLength: 30 });
  fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 8 }), (text, chars) => {
      expect(hasStretch(text, asciiTable(/[ab]/), chars)).toBe(new RegExp(`[ab]{${chars}}`).test(text));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
