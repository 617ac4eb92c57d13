import fc from "fast-check";
import { estimateTokenCount } from "tokenx";
import { expect, it } from "vitest";
import { countTokens } from "./count-tokens.ts";

it("counts any text as tokenx does", () => {
  const awkward = fc.constantFrom(
    ..."word|Word|lowercased|2024|.|-----| |\n|\r\n|\u00a0|\u3000|\ufeff|ü|é|я|漢|の|한|。|！|🙂".split("|"),
  );
  const unit = fc.oneof(awkward, awkward, fc.string({ unit: "binary-ascii", maxLength: 3 }));
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 30, size: "max" }), (text) => {
      expect(countTokens(text)).toBe(estimateTokenCount(text));
    }),
    { seed: 1, numRuns: 3000 },
  );
});
