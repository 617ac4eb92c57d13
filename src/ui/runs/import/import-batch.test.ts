import "fake-indexeddb/auto";
import { expect, it } from "vitest";
import { importFiles, lines, looping } from "../../../formats/import/testing/files.ts";
import { listRuns } from "../../../storage/runs.ts";
import { ImportBatch } from "./import-batch.ts";

it("reports a run that is damaged or cannot be stored, and keeps the others", async () => {
  const { runs } = await importFiles({ log: lines(["a", "b", "c", "d"].map((id) => looping(id))) });
  runs[1].events.push(null);
  // IndexedDB cannot hold a function.
  runs[2].events[0].extra = () => {};

  const tally = { added: 0, collections: [], problems: [] };
  const batch = new ImportBatch("Week 1", tally);
  for (const run of runs) batch.add(run, "log");
  await batch.save();

  expect((await listRuns()).map(({ title }) => title).toSorted()).toEqual(["a", "d"]);
  expect(tally).toEqual({
    added: 2,
    collections: ["Week 1"],
    problems: ["b", "c"].map((id) => ({
      file: "log",
      message: expect.stringContaining(`"${id}" is left out`),
    })),
  });
});
