import { expect, it } from "vitest";
import { formatOf } from "../formats.ts";
import { readRecords } from "../testing/read.ts";
import { MESSAGE_FORMATS } from "./formats.ts";
import { MESSAGE_SAMPLES, user } from "./testing/samples.ts";

const detect = (record) => formatOf(record, undefined, MESSAGE_FORMATS);

it.each(MESSAGE_FORMATS.filter(({ name }) => name in MESSAGE_SAMPLES))(
  "detects $name and pairs its call with the result",
  (format) => {
    const records = MESSAGE_SAMPLES[format.name];
    expect(
      new Set([detect(records[0]), ...records.map((record) => formatOf(record, format, MESSAGE_FORMATS))]),
    ).toEqual(new Set([format]));
    const traces = readRecords(format, records);
    expect(traces).toHaveLength(1);
    expect(traces[0].moves.flatMap((move) => move.calls ?? [])).toMatchObject([
      { result: { text: expect.stringContaining("14:05"), failed: false } },
    ]);
  },
);

it("leaves the records of other formats alone", () => {
  const messages = [user("Hello")];
  const records = [
    { format: "loopscope", messages },
    { schema_version: "ATIF-v1.8", steps: [] },
    { run_type: "llm", messages },
    [{ traceId: "t", type: "TOOL", status: "ok", input: messages }],
    { input: "text" },
    [],
  ];
  expect(records.filter(detect)).toEqual([]);
});
