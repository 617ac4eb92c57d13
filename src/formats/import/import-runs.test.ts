import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { reportOn } from "../../analysis/report.ts";
import { Timeline } from "../../analysis/timeline.ts";
import { findScenario } from "../../course/scenarios/catalogue.ts";
import { runScenario } from "../../course/scenarios/run-scenario.ts";
import { choosePreset, PRESETS } from "../../engine/presets.ts";
import { runSchema } from "../../run/run.ts";
import { toLoopscopeJson } from "../export/loopscope.ts";
import { importRuns } from "./import-runs.ts";
import { LIMITS } from "./limits.ts";
import { MESSAGE_SAMPLES } from "./messages/testing/samples.ts";
import { SPAN_SAMPLES } from "./spans/testing/samples.ts";
import { importFiles, lines, looping, SEARCH, trajectory } from "./testing/files.ts";

const SAMPLES = Object.entries({ ATIF: [looping("a"), looping("b")], ...MESSAGE_SAMPLES, ...SPAN_SAMPLES });
const importOne = (content, options) => importFiles({ "trace.txt": content }, options);
const idsOf = ({ runs }) => runs.map(({ id }) => id);

describe.each(SAMPLES)("%s", (format, records) => {
  const clean = lines(records);
  const pretty = records.map((record) => JSON.stringify(record, null, 2)).join("\n");

  it("is recognised by its content", async () => {
    const { runs, problems } = await importOne(clean);
    expect([runs[0].source.format, problems]).toEqual([format, []]);
    expect(reportOn(runs[0], PRESETS.balanced).toolCalls).toBeGreaterThan(0);
  });

  it("reads the same however it was saved", async () => {
    const variants = [
      `\uFEFF${clean}`,
      Buffer.from(`\uFEFF${pretty}`, "utf16le"),
      clean.replaceAll("\n", "\r\n\r\n"),
      pretty,
      gzipSync(clean),
      clean.replaceAll("\n", ""),
    ];
    const expected = await importOne(clean);
    for (const variant of variants) expect(await importOne(variant)).toEqual(expected);
  });

  it("gives valid runs or a clear message however it is damaged", async () => {
    const values = fc.constantFrom(
      "null",
      "[]",
      "{}",
      '""',
      "-1",
      "1e308",
      "true",
      '"__proto__"',
      '[null,{"type":7}]',
    );
    const cutting = fc
      .tuple(fc.nat(clean.length), fc.nat(200), fc.constantFrom("", "\n", '"', "{", "]", "\0"))
      .map(([at, length, filler]) => clean.slice(0, at) + filler + clean.slice(at + length));
    const swapping = fc.tuple(fc.nat(), values).map(([seed, value]) => {
      let place = 0;
      const replace = (_, inner) =>
        (place += 1) > 1 && (place + seed) % 17 === 0 ? JSON.parse(value) : inner;
      return records.map((record) => JSON.stringify(record, replace)).join("\n");
    });

    await fc.assert(
      fc.asyncProperty(fc.oneof(cutting, swapping), async (damaged) => {
        const { runs, problems } = await importOne(damaged, { pieceBytes: 4096 });
        expect(runs.length + problems.length).toBeGreaterThan(0);
        expect(
          problems.filter((message) =>
            /Cannot read|is not a function|not iterable|call stack|Invalid time/.test(message),
          ),
        ).toEqual([]);
        for (const run of runs) {
          expect(runSchema.safeParse(run).error).toBeUndefined();
          expect(new Timeline(PRESETS.balanced).catchUp(run.events).totals.toolCalls).toBe(
            reportOn(run, PRESETS.balanced).toolCalls,
          );
        }
      }),
      { seed: 11, numRuns: 120 },
    );
  });
});

describe("a damaged log", () => {
  const [a, b, c] = ["a", "b", "c"].map((id) => JSON.stringify(looping(id)));

  it("gives its complete records and a warning where it is cut off", async () => {
    const imported = await importOne(`${a}\n${b}\n${c.slice(0, 90)}`);
    expect([idsOf(imported), imported.problems]).toEqual([
      ["a", "b"],
      [expect.stringContaining("ends partway through the record that starts on line 3")],
    ]);
  });

  it("loses only the bad line, wherever that line breaks off", async () => {
    for (let length = 1; length < 200; length += 1) {
      const imported = await importOne(`${a}\n${b.slice(0, length)}\n${c}\n${a}\n`);
      expect([idsOf(imported), imported.problems.length]).toEqual([["a", "c", "a"], 1]);
    }
  });

  const deep = `${"[".repeat(300)}${"]".repeat(300)}`;

  it.each([
    ["nested too deep", b.replace('"opening hours"', deep), /line 2 is nested more than 200/],
    ["nested too deep and cut off", "[".repeat(300), /line 2 is nested more than 200/],
    ["too long", b.replace("opening", "x".repeat(2e4)), /line 2 is over 0.01 MB/],
  ])("loses only a line that is %s", async (_, line, message) => {
    const imported = await importOne(`${a}\n${line}\n${c}\n`, { limits: { documentChars: 1e4 } });
    expect([idsOf(imported), imported.problems]).toEqual([["a", "c"], [expect.stringMatching(message)]]);
  });

  it("names an ATIF step whose source is unknown, and keeps the run", async () => {
    const steps = [...looping("a").steps, { source: "assistant", message: "At nine." }];
    const imported = await importOne(lines([looping("a", { steps })]));
    expect([idsOf(imported), imported.problems]).toEqual([
      ["a"],
      [expect.stringContaining('1 step (source "assistant")')],
    ]);
  });

  it("does not sink the files beside it", async () => {
    const imported = await importFiles({ bad: gzipSync(a).subarray(0, 40), good: b });
    expect([idsOf(imported), imported.problems]).toEqual([["b"], ["The gzip data is damaged or cut short."]]);
  });
});

it.each([
  ['{"name":"x","version":1}', /an object with the keys name, version.*Loopscope reads.*ATIF/],
  ["Dear diary", /not valid JSON: "Dear diary.*Loopscope reads/],
  ["id,success\n1,true", /a labels file.*--labels/],
  ['Week 1\r\n"ID";"Success"\r\n1;true', /a labels file/],
  ["id,timestamp,name,userId,sessionId,bookmarked,input\n", /Langfuse CSV.*as JSON/],
  ["id,name,run_type,start_time\n", /LangSmith CSV.*list_runs/],
  ["PK\x03\x04\x14\0", /a zip archive/],
  [`{"messages": ["content='When is high tide?' additional_kwargs={}"]}`, /as Python prints them/],
  ['{"$schemaVersion": "1.26", "current_turn": 4}', /from OpenAI Agents/],
  ['{"state": {"$schemaVersion": "1.22", "currentTurn": 4}}', /from OpenAI Agents/],
  ['[{"type": "tool_call_item", "rawItem": {}}]', /from OpenAI Agents/],
  ["[ModelRequest(parts=[UserPromptPart(content='Hello')])]", /as Python prints them/],
  ["[{'role': 'user', 'content': 'Hello'}]", /as Python prints them/],
  ['{ "version": 1, "extends": "balanced" }', /a policy file/],
  ["", /The file is empty/],
  ['{"format":"loopscope","version":9}', /version 9/],
  ['{"schema_version":"ATIF-v2.0"}', /reads ATIF version 1/],
])("says what it found in %j", async (content, message) => {
  expect(await importOne(content)).toEqual({ runs: [], problems: [expect.stringMatching(message)] });
});

it.each([
  ["a document", { documentChars: 1e4 }, gzipSync(`{"a":"${"x".repeat(1e6)}"}`), "is over 0.01 MB"],
  ["white space", { documentChars: 1e4 }, gzipSync("\n".repeat(1e6)), "is over 0.01 MB"],
  [
    "a file",
    { fileBytes: 1e4 },
    gzipSync(lines(Array.from({ length: 500 }, () => looping("a")))),
    "GB unzipped",
  ],
  ["a run", { callsInRun: 4 }, lines([looping("a")]), "more than 4 calls"],
  ["nesting", {}, "[".repeat(5000), "more than 200 levels"],
  [
    "nesting inside a string",
    {},
    lines([trajectory("a", [["t", "[".repeat(5000) + "]".repeat(5000), ""]])]),
    "more than 200 levels",
  ],
])("refuses %s that passes its limit", async (_, limits, content, message) => {
  expect((await importOne(content, { limits })).problems).toEqual([expect.stringContaining(message)]);
});

it("stops reading a line that never ends", async () => {
  const stream = () => new ReadableStream({ pull: (into) => into.enqueue(Buffer.alloc(1000, "[1,")) });
  const found = await importRuns([{ name: "endless", stream }], { ...LIMITS, documentChars: 1e4 }).next();
  expect(found.value.problem.message).toContain("is over 0.01 MB");
});

it.each([
  ["gzip", gzipSync(lines([looping("a")]))],
  ["UTF-16", Buffer.from(`\uFEFF${lines([looping("a")])}`, "utf16le")],
])("knows %s that arrives a byte at a time", async (_, content) => {
  expect(idsOf(await importOne(content, { pieceBytes: 1 }))).toEqual(["a"]);
});

it("reads no part of a tar archive, gzipped or not", async () => {
  const tar = `${"café.jsonl".padEnd(256, "\0")}${"ustar".padEnd(255, "\0")}\n${lines([looping("a")])}`;
  for (const content of [tar, gzipSync(tar)])
    expect(await importOne(content)).toEqual({
      runs: [],
      problems: [expect.stringContaining("a tar archive")],
    });
});

describe("a zstd file", () => {
  const packed = Buffer.from(
    "KLUv/QRYtQIAIsUSGnDHOqQaFy2aahPJJaESereJ5eY2XrL+8dcEwwRMExcsaPUV2j3zUT+9glvLRr2Ew/WZUg3bFfIxYhyxUBYmsbq5te8xgNgHaS0DAgBR7uLgKihCUpCw",
    "base64",
  );

  it.each([1, 4096])("is read in pieces of %i bytes, through all its frames", async (pieceBytes) => {
    const imported = await importOne(Buffer.concat([packed, packed]), { pieceBytes });
    expect([imported.runs.length, imported.problems]).toEqual([2, []]);
  });

  it("is reported where it is cut short", async () => {
    expect((await importOne(packed.subarray(0, 40))).problems).toEqual([
      "The zstd data is damaged or cut short.",
    ]);
  });
});

it("reads Python's NaN as unknown, and leaves the word alone in text", async () => {
  const { runs } = await importOne(lines([trajectory('"NaN"', [SEARCH])]).replace(":100}", ":NaN}"));
  expect(runs.map(({ id }) => id)).toEqual(['"NaN"']);
});

it("reads Loopscope's own file back whole", async () => {
  const runs = [
    await runScenario({ scenario: findScenario("lost-reply"), seed: 1, ...choosePreset("balanced") }),
    ...(await importOne(lines([looping("a")]))).runs,
  ];
  expect(await importOne(toLoopscopeJson({ runs }))).toEqual({ runs, problems: [] });
});

describe("a report on an imported run", () => {
  const reportFor = async (record, preset = "loops-only") =>
    reportOn((await importOne(lines([record]))).runs[0], PRESETS[preset]);

  it("has its label, totals, an estimated cost, refusals and stop", async () => {
    expect(await reportFor(looping("a", { extra: { success: false } }))).toMatchObject({
      id: "a",
      success: false,
      modelCalls: 5,
      inputTokens: 5000,
      costUsd: expect.closeTo(0.0175, 9),
      costIsEstimate: true,
      refused: [2, 3],
      stop: { reason: "no_progress", guard: "duplicate", toolCall: 3, savedUsd: expect.closeTo(0.007, 9) },
    });
  });

  it.each([
    [{ prompt_tokens: "n/a", completion_tokens: 100 }, null],
    [{ prompt_tokens: 0, completion_tokens: 0 }, expect.closeTo(0.014, 9)],
  ])("prices a run in which one call has %j", async (metrics, costUsd) => {
    const record = looping("a");
    record.steps[1].metrics = metrics;
    expect(await reportFor(record)).toMatchObject({ costUsd });
  });

  it("leaves unknown what the file does not say, and tests no guard on it", async () => {
    const steps = [
      { source: "agent", tool_calls: [{ function_name: "search" }, { function_name: "search" }] },
    ];
    const report = await reportFor({ ...looping("a"), steps }, "balanced");
    expect(report).toMatchObject({
      inputTokens: null,
      costUsd: null,
      refused: [],
      stop: null,
      tested: ["steps", "toolCalls"],
    });
    expect(report.untested).toEqual(expect.arrayContaining(["duplicate", "cost", "deadline"]));
  });

  it("does not let a scripted greeting make the cost unknown", async () => {
    const steps = [{ source: "agent", message: "Hello! How can I help?" }, ...looping("a").steps];
    expect(await reportFor({ ...looping("a"), steps })).toMatchObject({
      modelCalls: 5,
      costUsd: expect.closeTo(0.0175, 9),
    });
  });

  it("gives different repeats in one reply a single strike", async () => {
    const reads = ["a", "b", "c"].map((id) => ["read", { id }, `All about page ${id}.`]);
    const [user, ...steps] = trajectory("a", reads).steps;
    const again = {
      ...steps[0],
      tool_calls: steps.flatMap((step) => step.tool_calls),
      observation: { results: steps.flatMap((step) => step.observation.results) },
    };
    expect(await reportFor({ ...looping("a"), steps: [user, ...steps, again] })).toMatchObject({
      refused: [4, 5, 6],
      stop: null,
    });
  });

  it("judges each sub-agent on its own calls, and shares what they send", async () => {
    const send = ["send_email", { to: "ops" }, "Accepted."];
    const inner = (id) => trajectory(id, [SEARCH, send], { trajectory_id: id });
    expect(
      await reportFor(trajectory("main", [SEARCH], { subagent_trajectories: [inner("x"), inner("y")] })),
    ).toMatchObject({ refused: [5], stop: null });
  });
});
