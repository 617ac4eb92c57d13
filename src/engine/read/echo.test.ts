import { expect, it } from "vitest";
import { stripEchoes } from "./echo.ts";

const unquoted = Array.from({ length: 100 }, (_, place) => `absent ${place}`);

it.each([
  ["No results for Red Shoes.", ["red shoes"], "No results for ."],
  ["cat, category, bobcat, cat", ["cat"], ", category, bobcat, "],
  ["new york city", ["new york", "york city"], " city"],
  ["new york city", ["york city", "new york"], "new "],
  ["İzmir: no hotel in Paris", ["paris", ""], "İzmir: no hotel in "],
  ["没有找到天气结果", ["天气"], "没有找到结果"],
  ["a.*b (c)", ["a.*b", "(c)"], " "],
])("strips the echoes in %j, among few arguments or many", (text, values, rest) => {
  expect(stripEchoes(text, values)).toBe(rest);
  expect(stripEchoes(text, [...unquoted, ...values])).toBe(rest);
});
