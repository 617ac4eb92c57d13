import "fake-indexeddb/auto";
import { expect, it } from "vitest";
import { Timeline } from "../analysis/timeline.ts";
import { PRESETS } from "../engine/presets.ts";
import { importFiles, lines, SEARCH, trajectory } from "../formats/import/testing/files.ts";
import { prepareImport, storeImports } from "./imports.ts";
import { readKept, recordingIn } from "./long-runs.ts";
import { followRun, listRuns } from "./runs.ts";

const keptRecordingOf = async (row, policy) => recordingIn(await readKept(row.id), row, policy);

async function store(steps) {
  const { runs } = await importFiles({ log: lines([trajectory("a", Array(steps).fill(SEARCH))]) });
  await storeImports(runs.map((run) => prepareImport(run, "Week 1")));
  return followRun((await listRuns())[0].id);
}

it("keeps a long import's recording, for as long as its events and tool kinds hold", async () => {
  const { unguarded } = PRESETS;
  const { row, events } = await store(500);
  const recording = await keptRecordingOf(row, unguarded);
  const [kept, fresh] = [{ recording }, {}].map((options) =>
    new Timeline(unguarded, options).catchUp(events),
  );
  expect(kept.recording).toBe(recording);
  expect(kept.entries).toEqual(fresh.entries);

  expect(await keptRecordingOf(row, { ...unguarded, tools: { search: { kind: "poll" } } })).toBeUndefined();
  expect(await keptRecordingOf((await store(501)).row, unguarded)).toBeUndefined();
});
