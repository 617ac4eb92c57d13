import { expect, it } from "vitest";
import { importFiles } from "../testing/files.ts";
import { assistant, toolUse, user } from "./testing/samples.ts";

const texts = (...parts) => user(parts.map((text) => ({ type: "text", text })));
async function eventsIn(wanted, ...messages) {
  const { runs } = await importFiles({ file: JSON.stringify([user("Tides?"), ...messages]) });
  return runs[0].events.filter(({ type }) => type === wanted);
}

it.each([
  ["one part", texts("[tide for 'Oban'] Result:\n14:05", "[tide] Result:\n15:10")],
  ["a heading and a body", texts("[tide for 'Oban'] Result:", "14:05", "[tide] Result:", "15:10")],
])("gives each call its result, where that is %s", async (_, results) => {
  const returned = await eventsIn("tool-returned", assistant([toolUse("a"), toolUse("b")]), results);
  expect(returned.map(({ text }) => text)).toEqual(["14:05", "15:10"]);
});

it("reads tokens and cost from the metrics, and adds the cache to the input", async () => {
  const metrics = { tokens: { prompt: 30, completion: 5, cached: 20 }, cost: 0.01 };
  expect(await eventsIn("model-replied", { ...assistant("Soon."), metrics })).toMatchObject([
    { charge: { usage: { inputTokens: 50, outputTokens: 5 }, costUsd: 0.01 } },
  ]);
});

it("reads Roo Code's summary as a compaction", async () => {
  expect(
    await eventsIn("compacted", assistant("Soon."), { ...assistant("So far..."), isSummary: true }),
  ).toHaveLength(1);
});
