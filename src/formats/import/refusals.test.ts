import { expect, it } from "vitest";
import { importRuns } from "./import-runs.ts";
import { assistant, geminiHeader, geminiUser, user } from "./messages/testing/samples.ts";
import { importFiles, lines, looping, trajectory } from "./testing/files.ts";

it.each([
  ["no calls", [user("Tide?"), { speaker: "bot", words: "Soon." }], "no model call or tool call"],
  [
    "no tool names",
    [{ ...assistant(""), tool_calls: [{ type: "function", verb: "tide" }] }],
    "no tool call has a name",
  ],
])("refuses a file in which it finds %s", async (_, messages, reason) => {
  const { runs, problems } = await importFiles({ file: lines([{ messages }]) });
  expect([runs, problems[0]]).toEqual([[], expect.stringMatching(`Nothing was imported.*${reason}`)]);
});

it("leaves out an empty run among others, unless it has a label", async () => {
  const records = [looping("a"), trajectory("b", []), trajectory("c", [], { extra: { success: false } })];
  const { runs, problems } = await importFiles({ file: lines(records) });
  expect([runs.map(({ id }) => id), problems]).toEqual([
    ["a", "c"],
    [expect.stringContaining("Left out 1 run")],
  ]);
});

it("passes over a session with no reply in a folder that has other runs", async () => {
  const files = { idle: [geminiHeader("s"), geminiUser("u", "Tide?")], busy: [looping("a")] };
  const sources = Object.entries(files).map(([name, records]) => ({
    name,
    inFolder: { folder: "logs", expected: "trace" },
    stream: () => new Blob([lines(records)]).stream(),
  }));
  const found = [];
  for await (const one of importRuns(sources)) found.push(one);
  expect(found).toMatchObject([{ file: "busy" }, { passedOver: { file: "idle" } }]);
});
