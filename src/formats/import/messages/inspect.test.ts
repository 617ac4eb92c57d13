import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import { describe, expect, it } from "vitest";
import { importFiles } from "../testing/files.ts";
import { readRecords } from "../testing/read.ts";
import { INSPECT } from "./inspect.ts";
import {
  assistant,
  chatResult,
  INSPECT_HEADER,
  inspectCall,
  inspectModel,
  inspectSample,
  inspectTool,
  user,
} from "./testing/samples.ts";

const traceOf = (...sample) => readRecords(INSPECT, [inspectSample(...sample)])[0];
const span = (id, type, parent) => ({ event: "span_begin", id, type, name: id, parent_id: parent });

it("puts attachments and pooled messages back", () => {
  const messages = [user("attachment://q"), inspectCall("a"), chatResult("a", "attachment://r")];
  const events = [1, 3, 3].map((end) =>
    inspectModel(end === 1 ? messages[1] : assistant("Soon."), { input: [], input_refs: [[0, end]] }),
  );
  expect(
    traceOf(events, { events_data: { messages }, attachments: { q: "Tide?", r: "14:05" } }),
  ).toMatchObject({
    moves: [
      { text: "Tide?" },
      { calls: [{ tool: "tide", result: { text: "14:05" } }], reply: { usage: { inputTokens: 50 } } },
      {},
      {},
    ],
    unread: [],
  });
});

it("gives an agent inside a tool a lane, and leaves out the grader", () => {
  const { moves } = traceOf([
    inspectModel(inspectCall("a")),
    span("call", "tool"),
    inspectTool("a", { error: { message: "No port" } }),
    span("helper", "agent", "call"),
    inspectModel(assistant("None."), { span_id: "helper" }),
    span("grader", "scorer"),
    inspectModel(assistant("GRADE: I"), { span_id: "grader" }),
  ]);
  expect(moves.filter(({ type }) => type === "agent")).toMatchObject([
    { calls: [{ result: { text: "No port", failed: true } }] },
    { agent: "helper", lane: "call", depth: 1 },
  ]);
});

it("reads the messages of a sample that has no events", () => {
  const { moves } = traceOf([], { messages: [inspectCall("a"), chatResult("a", "14:05")] });
  expect(moves).toMatchObject([{ calls: [{ tool: "tide", result: { text: "14:05" } }] }]);
});

it.each([
  [{ match: { value: "C" } }, true, { match: 1 }],
  [{ match: { value: "I" }, judge: { value: "C" } }, null, { match: 0, judge: 1 }],
  [{ judge: { value: { style: 0.4, note: "terse" } } }, null, { "judge.style": 0.4 }],
])("reads the scores %j", (given, success, scores) => {
  const trace = traceOf([], { scores: given });
  expect([trace.success, trace.scores]).toEqual([success, scores]);
});

describe("a .eval log", () => {
  const sample = (epoch) => inspectSample([inspectModel(assistant("Soon."))], { epoch });
  const FILES = {
    "samples/1_epoch_1.json": sample(1),
    "samples/1_epoch_2.json": sample(2),
    "summaries.json": [],
    "header.json": INSPECT_HEADER,
  };

  /** One frame with one block that is not compressed. */
  function zstd(bytes) {
    const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x50, 0, 0, 0]);
    head.writeUIntLE((bytes.length << 3) | 1, 6, 3);
    return Buffer.concat([head, bytes]);
  }

  async function zipped(files, compressionMethod = 8) {
    const zip = new ZipWriter(new Uint8ArrayWriter(), { compressionMethod });
    for (const [name, value] of Object.entries(files)) {
      const bytes = Buffer.from(JSON.stringify(value));
      const isZstd = compressionMethod === 93;
      const options = isZstd ? { passThrough: true, uncompressedSize: bytes.length, crc32: 0 } : {};
      await zip.add(name, new Uint8ArrayReader(new Uint8Array(isZstd ? zstd(bytes) : bytes)), options);
    }
    return zip.close();
  }

  it.each([0, 8, 93])("gives a run for each sample and epoch, with compression method %i", async (method) => {
    const { runs, problems } = await importFiles({ log: await zipped(FILES, method) });
    expect([runs.map(({ id }) => id), problems]).toEqual([["tides-1-epoch-1", "tides-1-epoch-2"], []]);
  });

  it("is refused where it is cut short, too large or some other archive", async () => {
    const log = await zipped({ ...FILES, "header.json": { ...INSPECT_HEADER, notes: "x".repeat(1e5) } });
    const files = { cut: log.slice(0, 300), log, other: await zipped({ "samples/a.json": {} }) };
    expect(await importFiles(files, { limits: { fileBytes: 1e4 } })).toEqual({
      runs: [],
      problems: ["damaged or cut short", "GB unzipped", "a zip archive"].map((words) =>
        expect.stringContaining(words),
      ),
    });
  });
});
