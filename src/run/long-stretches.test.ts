/** `vite.config.ts` runs these with V8's optimiser of patterns off, as it is in a process that holds much code. */
import { describe, expect, it } from "vitest";
import { describeArgs } from "../analysis/describe.ts";
import { reportOn } from "../analysis/report.ts";
import { surveyOf } from "../analysis/survey.ts";
import { PRESETS } from "../engine/presets.ts";
import { importFiles, lines, trajectory } from "../formats/import/testing/files.ts";
import { withoutAttachments } from "./attachments.ts";
import { withBreaks } from "./long-stretches.ts";
import { estimateTextTokens } from "./prices/tokens.ts";
import { redact } from "./secrets.ts";

const long = (unit, chars = 6e6) => unit.repeat(Math.ceil(chars / unit.length));

async function runOf(record) {
  const { runs } = await importFiles({ "a.jsonl": lines([record]) }, { pieceBytes: 1e6 });
  return runs[0];
}

const loopsIn = async (record) => surveyOf(await runOf(record)).loops;

it("is run where a plain pattern overflows", () => {
  expect(() => /\d+/.exec(long("1"))).toThrow(RangeError);
});

it("leaves a long text of short words as it is", () => {
  const text = long("Plain words.\n");
  expect(withBreaks(text) === text).toBe(true);
});

describe.each([
  ["digits", long("1")],
  ["spaces", `a${long(" ")}b`],
])("6 MB of %s", (_, text) => {
  const thrice = (call) => trajectory("a", [call, call, call]);

  it.each([
    ["a result", ["search", { query: "hours" }, text]],
    ["an error", ["search", { query: "hours" }, `Error: ${text}`]],
    ["an argument", ["search", { query: text }, "From nine."]],
  ])("in %s do not hide a loop", async (_where, call) => {
    expect(await loopsIn(thrice(call))).toHaveLength(1);
  });

  it("in a message and a reply are read", async () => {
    const steps = [
      { source: "user", message: text },
      { source: "agent", message: `\`\`\`\n${text}\n\`\`\`` },
    ];
    expect(await loopsIn(trajectory("a", [], { steps }))).toEqual([]);
  });
});

it.each([
  ["hex digits", `0x${"f".repeat(6.3e6)}`],
  ["digits", "1".repeat(6.3e6)],
])("reads and judges an error that holds 6 MB of %s", async (_, token) => {
  const run = await runOf(trajectory("a", [["fetch", {}, `Error: ${token}`]]));
  expect(reportOn(run, PRESETS.balanced).toolCalls).toBe(1);
  expect(surveyOf(run).loops).toEqual([]);
});

it.each([
  ["on one line", long("iVBORw0KGgo", 2e7)],
  ["wrapped in lines", long(`${"iVBORw0KGgo".repeat(7)}\r\n`).trim()],
  ["wrapped in escaped lines", long(String.raw`${"iVBORw0KGgo".repeat(7)}\r\n`).slice(0, -4)],
])("keeps only a mark of a large file %s", (_, file) => {
  expect(withoutAttachments(`{"data": "${file}==", "page": 2}`)).toMatch(
    /^\{"data": "\[attachment \w+ was left out here\]", "page": 2\}$/,
  );
});

it("spells out arguments that hold a long word or a long gap", () => {
  expect(describeArgs({ file: long("a1"), text: `a${long(" ")}b`, page: 2 }).slice(-9)).toBe('b" page=2');
});

it("counts a large file as it does a small one", () => {
  expect(estimateTextTokens(`See ${long("iVBO", 2e7)}.`)).toBe(
    estimateTextTokens(`See ${"iVBO".repeat(1000)}.`),
  );
});

it.each([
  "eyJ",
  "Bearer 1",
  "sk-proj-",
  "sk-1",
  "ghp_",
  "sk_live_",
  "AIza",
  "http://",
  "BEGIN ",
  "http://a:",
])("finds the key after 20 MB that open with %s", (opening) => {
  expect(redact(`${opening}${long("A", 2e7)} sk-ant-abcd1234`).slice(-16)).toMatch(/^ \[secret \w{6}\]$/);
});

it("takes out the whole of a key, however long", () => {
  expect(redact(`sk-proj-${long("A")}`).slice(0, 30)).toMatch(/^\[secret \w{6}\]$/);
});
