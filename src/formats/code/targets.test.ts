import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, describe, expect, it } from "vitest";
import { parsePolicy } from "../../engine/policy-file.ts";
import { PRESETS } from "../../engine/presets.ts";
import { LOOPS, mockModel, toolOf } from "../../library/testing/sdk.ts";
import { CODE_TARGETS, policyAsCode } from "./targets.ts";

const ODD_NAME = 'a"b\\\n*/ ${x} `\u2028\u202E# é😀';
const codeFor = (target, file) => policyAsCode(target, parsePolicy(file).policy);

describe.each(Object.keys(CODE_TARGETS))("the code for %s", (target) => {
  it("lists what it leaves out, in its result and in a comment", () => {
    const { code, unexpressed } = policyAsCode(target, PRESETS.balanced);
    expect(unexpressed).toEqual(
      expect.arrayContaining(["duplicate", "daily", "tokens (checked before a call)"]),
    );
    expect(unexpressed).not.toContain("steps");
    expect(code.match(/^(?:#|\/\/) - .*/gm).map((line) => line.replace(/^\S+ - /, ""))).toEqual(unexpressed);
  });

  it("lists no guard that is off", () => {
    expect(codeFor(target, { extends: "unguarded", daily: false }).unexpressed).toEqual([]);
  });

  it("asks for a tool's approval under any preset", () => {
    expect(codeFor(target, { extends: "classic", tools: { pay: { approval: true } } }).code).toContain(
      '"pay"',
    );
  });

  it("holds a tool's name only in string literals", () => {
    const codeWith = (name) => codeFor(target, { tools: { [name]: { maxCalls: 1, approval: true } } }).code;
    const withoutStrings = (code) => code.replace(/"(?:[^"\\\n]|\\.)*"/g, '""');
    expect(withoutStrings(codeWith(ODD_NAME))).toBe(withoutStrings(codeWith("search")));
    expect(codeWith(ODD_NAME)).not.toMatch(/[\u2028\u202E]/);
  });
});

it("gives a cost limit only to the framework that has one", () => {
  const withCost = Object.keys(CODE_TARGETS).filter(
    (target) => !codeFor(target, {}).unexpressed.includes("cost"),
  );
  expect(withCost).toEqual(["pydantic-ai"]);
});

const folder = mkdtempSync(join(tmpdir(), "loopscope-code-"));
symlinkSync(resolve("node_modules"), join(folder, "node_modules"), "junction");
afterAll(() => rmSync(folder, { recursive: true }));
let files = 0;

describe.each(Object.entries(LOOPS))("the AI SDK's code in %s", (_, run) => {
  async function count(file, { name = "search", perReply = 1, script } = {}) {
    const path = join(folder, `limits-${(files += 1)}.ts`);
    writeFileSync(path, codeFor("ai-sdk", file).code);
    const { limits } = await import(path);
    const model = mockModel(script ?? (() => Array.from({ length: perReply }, () => [name, {}])));
    let toolCalls = 0;
    await run({ model, prompt: "Go", ...limits({ [name]: toolOf(() => (toolCalls += 1)) }) });
    return [model.calls.length, toolCalls];
  }

  it.each([
    ["steps", { steps: { max: 7 } }, {}, [7, 7]],
    ["steps alone", { extends: "unguarded", steps: { max: 1 } }, {}, [1, 1]],
    ["calls in a run", { toolCalls: { max: 5 } }, { perReply: 2 }, [3, 5]],
    ["calls in a reply", { toolCalls: { perReply: 3 } }, { perReply: 4 }, [1, 3]],
    [
      "calls in each of several replies",
      { steps: { max: 3 }, toolCalls: { perReply: 3 } },
      { perReply: 3 },
      [3, 9],
    ],
    ["calls to one tool", { tools: { [ODD_NAME]: { maxCalls: 2 } } }, { name: ODD_NAME }, [3, 2]],
    ["approval", { tools: { [ODD_NAME]: { approval: true } } }, { name: ODD_NAME }, [1, 0]],
    ["tokens", { tokens: { max: 3000 } }, {}, [3, 3]],
  ])("holds a looping model to the limit on %s", async (_limit, file, model, counts) => {
    expect(await count(file, model)).toEqual(counts);
  });

  it("sets no limit on steps where the policy has none", async () => {
    const script = (step) => (step <= 30 ? [["search", {}]] : "Done.");
    expect(await count({ extends: "unguarded" }, { script })).toEqual([31, 30]);
  });

  it("ends at the deadline", async () => {
    const script = (_step, { abortSignal }) => sleep(5000, "Done.", { signal: abortSignal });
    await expect(count({ deadline: { maxSeconds: 0.05 } }, { script })).rejects.toThrow(/abort/i);
  });
});
