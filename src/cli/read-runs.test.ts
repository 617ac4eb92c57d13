import { setTimeout } from "node:timers/promises";
import { expect, it } from "vitest";
import { lines, looping, SEARCH, trajectory } from "../formats/import/testing/files.ts";
import { readRuns } from "./read-runs.ts";

function found(...files) {
  const sources = files.map((records, place) => ({
    name: `${place}.jsonl`,
    stream: () => new Blob([lines(records)]).stream(),
  }));
  return { sources, problems: [] };
}

it("reports a run that cannot be judged, and keeps the others", async () => {
  const read = await readRuns(found([looping("a"), looping("b"), looping("c")]), {}, ({ id }) => {
    if (id === "b") throw new RangeError("Too large.");
    return id;
  });
  expect(read).toEqual({
    runs: ["a", "c"],
    unreadable: [{ file: "0.jsonl", message: 'The run "b" is left out. Too large.' }],
    passedOver: [],
  });
});

it("keeps the order of the runs, whichever is judged first", async () => {
  const late = async ({ id }) => (id === "a" ? setTimeout(50, id) : id);
  expect((await readRuns(found([looping("a"), looping("b")]), {}, late)).runs).toEqual(["a", "b"]);
});

it("takes from a second copy only a label that the first one lacks", async () => {
  const copies = [null, false, true].map((success) => [looping("a", { extra: { success } })]);
  expect((await readRuns(found(...copies), {}, (_, { success }) => success)).runs).toEqual([false]);
});

it.each([
  [2, 4],
  [4, 2],
])("counts a log of %i calls and the same log at %i as one run, the longer", async (...lengths) => {
  const logs = lengths.map((length) => [trajectory("a", Array(length).fill(SEARCH))]);
  const callsIn = ({ events }) => events.filter(({ type }) => type === "tool-requested").length;
  expect((await readRuns(found(...logs), {}, callsIn)).runs).toEqual([4]);
});

it("keeps two different runs that share an id", async () => {
  const logs = [[trajectory("a", [["read", {}, "Nine."]])], [looping("a")]];
  expect((await readRuns(found(...logs), {}, ({ id }) => id)).runs).toHaveLength(2);
});
