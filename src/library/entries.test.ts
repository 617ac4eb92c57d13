import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import * as library from "../index.ts";
import * as adapter from "./ai-sdk/index.ts";
import { mockModel } from "./testing/sdk.ts";

// The examples import the package by its name, which would otherwise need a build.
vi.mock("loopscope", () => import("../index.ts"));
vi.mock("loopscope/ai-sdk", () => import("./ai-sdk/index.ts"));

const read = (path) => readFileSync(path, "utf8");

/** The packages that importing this file loads at once. */
function packagesOf(entry) {
  const [files, packages] = [new Set([entry]), new Set()];
  for (const file of files) {
    for (const [, path] of read(file).matchAll(/^(?:import|export) (?!type)[^;]*? from "(.+)";/gm)) {
      if (path.startsWith(".")) files.add(join(dirname(file), path));
      else packages.add(path);
    }
  }
  return [...packages];
}

describe("the library's surface, which may grow and never shrink", () => {
  it("has these exports", () => {
    expect(Object.keys(library)).toEqual(["createGuard"]);
    expect(Object.keys(adapter)).toEqual(["createAiSdkGuard"]);
    expect(/export type {([^}]*)}/.exec(read("src/index.ts"))[1].match(/\w+/g).join(", ")).toBe(
      "Claim, Gap, Guard, GuardEvent, GuardOptions, GuardWithLedger, Ledger, Stop, Verdict",
    );
    expect(Object.keys(JSON.parse(read("package.json")).exports)).toEqual([
      ".",
      "./ai-sdk",
      "./package.json",
    ]);
  });

  it("has these members", () => {
    const reports = [
      "userSaid",
      "beforeModel",
      "afterModel",
      "compacted",
      "duringModel",
      "beforeTool",
      "afterTool",
      "beforeAnswer",
    ];
    expect(Object.keys(library.createGuard())).toEqual(["stop", "wouldStop", "gaps", "toFile", ...reports]);
    const guard = adapter.createAiSdkGuard({ model: mockModel(() => ""), tools: {} });
    expect(Object.keys(guard)).toEqual(["stop", "wouldStop", "gaps", "toFile", "settings"]);
  });

  it("has types that stand alone", () => {
    expect(read("src/library/types.ts")).not.toMatch(/^import|import\(/m);
  });

  it("loads no React and no price list, and no copy of the AI SDK beside the user's", () => {
    const core = [
      "@noble/hashes/sha2.js",
      "@noble/hashes/utils.js",
      "nanoid",
      "safe-stable-stringify",
      "stemmer",
      "tokenx",
      "zod",
    ];
    expect(core).toEqual(expect.arrayContaining(packagesOf("src/index.ts")));
    expect(core).toEqual(expect.arrayContaining(packagesOf("src/library/ai-sdk/index.ts")));
  });
});

it.each(["own-loop", "ai-sdk"])("runs the %s example, which the docs quote as it is", async (name) => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  await import(`../../examples/${name}.mjs`);
  const printed = log.mock.calls.join("\n");
  log.mockRestore();
  const code = read(`examples/${name}.mjs`);
  const [, shown] = new RegExp(`node examples/${name}.mjs[^]*?\`\`\`js\n([^]*?)\`\`\``).exec(
    read("docs/library.md"),
  );
  expect(code).toContain(shown);
  expect(printed).toMatch(/^no_progress: Calls 1, 2 and 3 .*\nIt opens at nine on weekdays/);
});
