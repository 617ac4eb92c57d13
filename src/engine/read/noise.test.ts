import fc from "fast-check";
import { expect, test } from "vitest";
import { RESULT_NOISE, stripResultNoise, withoutNoise } from "./noise.ts";

test.each([
  "9f69b4e9-5b35-4f81-af17-132fb616875f",
  "9f69b4e9-123d-4f81-af17-132fb616875f",
  "1234567d-5b35-481d-af17-132fb616875f",
])("the stray id %s goes whole, also where a piece of it looks like a duration", (id) => {
  expect(stripResultNoise(`The invoice is locked (${id}) after 20ms`)).toBe(
    "The invoice is locked () after ",
  );
});

test("a countdown stays, also where its label is on the line before", () => {
  expect(stripResultNoise("Checked in 2ms. ETA:\n30s")).toBe("Checked in . ETA:\n30s");
});

const PIECES = [
  "attempt|Retry|took|elapsed_ms|age|pid|thread id|request_id|X-Trace-Id|createdAt|ts|left|eta|sshd",
  "ms|s|seconds|min ago|h|0x|deadbeef|/tmp/tmp|T|Z|1|12|345|1700000000|2026-01-02|10:20|:30",
  '.|[|]:|-| | |: |=|"|#',
].flatMap((pieces) => pieces.split("|"));

test("skips no line that holds noise", () => {
  const lines = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 6 });
  let noisy = 0;
  fc.assert(
    fc.property(lines, lines, (one, other) => {
      const quiet = `${one}\n${other}`.replace(RESULT_NOISE, "$<id>");
      if (quiet !== `${one}\n${other}`) noisy += 1;
      expect(withoutNoise(`${one}\n${other}`)).toBe(quiet);
    }),
    { seed: 1, numRuns: 20_000 },
  );
  expect(noisy).toBeGreaterThan(200);
});
