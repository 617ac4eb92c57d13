import { expect, test } from "vitest";
import { parseJson } from "./json.ts";

test.each(["9007199254740993", "-123456789012345678901234567890", "0.1234567890123456789012", "1e400"])(
  "keeps the digits of %s",
  (number) => {
    expect(parseJson(number)).toBe(number);
    expect(parseJson(`{"a\\\\": [1, ${number}], "b": "\\": ${number}"}`)).toEqual({
      "a\\": [1, number],
      b: `": ${number}`,
    });
  },
);

test("leaves every number that JavaScript wrote a number", () => {
  const numbers = [2 ** 53, 2 ** 64, 1e20, 1e300, 0.1 + 0.2, 0.00012300000000000001, -5e-324];
  expect(parseJson(JSON.stringify(numbers))).toEqual(numbers);
});
