import "fake-indexeddb/auto";
import { expect, it } from "vitest";
import { cachedRuns } from "./cache.ts";

const IDS = ["a", "b", "c", "d", "e", "f", "g", "h"];

it.each([
  ["most of a range", ["c", "a", "b", "bb"]],
  ["a few that lie far apart", ["h", "gone", "a"]],
  ["one", ["d"]],
  ["none", []],
])("reads %s in the order asked for", async (_, ids) => {
  await cachedRuns.write(IDS.map((id) => [id, { stamp: id }]));
  const entries = await cachedRuns.read(ids);
  expect(entries.map((entry) => entry?.stamp)).toEqual(ids.map((id) => IDS.find((kept) => kept === id)));
});
