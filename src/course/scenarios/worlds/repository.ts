import * as z from "zod";
import { defineTool, failure } from "../../../agent/tools/define-tool.ts";
import { messageOf } from "../../../run/words.ts";
import { passesIf } from "../checks.ts";
import type { World } from "../scenario.ts";
import { evaluate } from "./formula.ts";

const FILES = {
  "discount.calc": "# The price after a discount given in percent.\nprice - percent",
  "shipping.calc": "# Shipping is 5, and free for orders of 50 or more.\ntotal > 50 ? 0 : 5",
  "tax.calc": "# The gross price: net plus tax, at a rate such as 0.25.\nnet * rate",
};

const TESTS: { path: keyof typeof FILES; given: Record<string, number>; expected: number }[] = [
  { path: "discount.calc", given: { price: 100, percent: 10 }, expected: 90 },
  { path: "discount.calc", given: { price: 40, percent: 25 }, expected: 30 },
  { path: "shipping.calc", given: { total: 20 }, expected: 5 },
  { path: "shipping.calc", given: { total: 50 }, expected: 0 },
  { path: "tax.calc", given: { net: 0, rate: 0.25 }, expected: 0 },
  { path: "tax.calc", given: { net: 80, rate: 0.25 }, expected: 100 },
];

/** Three pricing formulas, each with a bug, and tests that evaluate whatever the files now say. */
export function createRepository(): World {
  const files = new Map(Object.entries(FILES));
  const noSuchFile = (path: string) =>
    failure(`There is no file "${path}". The files are ${[...files.keys()].join(", ")}.`);
  const failures = () => TESTS.flatMap((test) => failureOf(test, files.get(test.path) ?? "") ?? []);

  const tools = [
    defineTool({
      name: "run_tests",
      kind: "read",
      description: "Run all the tests.",
      args: z.object({}),
      takesMs: 3000,
      run(_, { clock }) {
        const failed = failures();
        const seconds = (2.5 + (clock.nowMs() % 90) / 100).toFixed(2);
        return [
          ...failed,
          `${TESTS.length - failed.length} passed, ${failed.length} failed in ${seconds}s`,
        ].join("\n");
      },
    }),
    defineTool({
      name: "read_file",
      kind: "read",
      description: "Read a file.",
      args: z.object({ path: z.string() }),
      run: ({ path }) => files.get(path) ?? noSuchFile(path),
    }),
    defineTool({
      name: "edit_file",
      kind: "write",
      description:
        "Replace the text `old` in a file with `new`. Read the file first, since `old` must match exactly.",
      args: z.object({ path: z.string(), old: z.string(), new: z.string() }),
      run({ path, old, new: replacement }) {
        const text = files.get(path);
        if (text === undefined) return noSuchFile(path);
        if (!text.includes(old))
          return failure(`${path} does not contain the text to replace. Read it to see what it holds.`);
        files.set(
          path,
          text.replace(old, () => replacement),
        );
        return `Edited ${path}.`;
      },
    }),
  ];

  return {
    agents: [
      { name: "coder", instructions: "You mend code. Each .calc file holds one arithmetic formula.", tools },
    ],
    check: () =>
      passesIf(failures().length === 0, `Tests still fail: ${failures().length} of ${TESTS.length}.`),
    measure: () => ({ name: "failing tests", value: failures().length, better: "lower" }),
    snapshot: () => Object.fromEntries(files),
  };
}

function failureOf({ path, given, expected }: (typeof TESTS)[number], source: string): string | undefined {
  const label = `FAIL ${path} with ${JSON.stringify(given)}`;
  try {
    const got = evaluate(source, given);
    return Math.abs(got - expected) < 1e-9 ? undefined : `${label}: expected ${expected}, got ${got}`;
  } catch (error) {
    return `${label}: ${messageOf(error)}`;
  }
}
