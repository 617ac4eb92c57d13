import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it, onTestFinished, vi } from "vitest";
import { sourcesAt } from "../../cli/sources.ts";
import { importRuns } from "../../formats/import/import-runs.ts";
import { importFiles } from "../../formats/import/testing/files.ts";
import { scratchFolder } from "../testing/folders.ts";
import { journalLedger } from "../watch.ts";
import { FileJournal } from "./journal.ts";
import { OutFolder } from "./out-folder.ts";

const HEADER = {
  id: "r1",
  origin: "watch",
  status: "open",
  parentRunId: null,
  title: "Tides",
  startedAt: null,
  settings: null,
};
const said = (text) => ({ type: "user-said", atMs: 0, agent: "agent", text, injected: false });
const textsOf = (run) => run.events.map(({ text }) => text);

function open(folder = scratchFolder()) {
  const problems = [];
  const journal = new FileJournal(new OutFolder(folder, (problem) => problems.push(problem)));
  return { journal, folder, problems, file: join(folder, "r1.jsonl") };
}

/** Each write then stores a few bytes and fails, until the function that this gives is called. */
function fillDisk() {
  const { appendFileSync } = fs;
  const spy = vi.spyOn(fs, "appendFileSync").mockImplementation((file, text) => {
    appendFileSync(file, text.slice(0, 9));
    throw new Error("ENOSPC: no space left on device, write");
  });
  syncBuiltinESMExports();
  function free() {
    spy.mockRestore();
    syncBuiltinESMExports();
  }
  onTestFinished(free);
  return free;
}

it("goes on with a run and its index after a restart", () => {
  const { journal, folder } = open();
  journal.append(HEADER, [said("a")]);
  journal.remember("abc1", { run: "r1" });
  journal.remember("abc2", ["abc1", "a value that looks like an entry"]);
  const later = open(folder).journal;
  later.append({ ...HEADER, status: "ended" }, [said("b")]);
  later.remember("abc1", [2]);

  expect(later.read("r1")).toEqual({ ...HEADER, status: "ended", events: [said("a"), said("b")] });
  expect([later.recall("abc1"), later.recall("abc")]).toEqual([[{ run: "r1" }, [2]], []]);
});

it("leaves a folder that an import reads without a remark", async () => {
  const { journal, folder, file } = open();
  journal.append(HEADER, [said("a")]);
  journal.remember("abc1", 1);
  const { sources } = await sourcesAt([folder]);
  const found = [];
  for await (const one of importRuns(sources)) found.push(one);
  expect(found).toEqual([{ run: journal.read("r1"), file }]);
});

it("loses no finished step wherever a kill tears the last line", async () => {
  const { journal, folder, file } = open();
  journal.append(HEADER, [said("a")]);
  const { size } = fs.statSync(file);
  journal.append(HEADER, [said('é "b"\n')]);
  const bytes = fs.readFileSync(file);
  for (let end = size; end < bytes.length - 1; end += 1) {
    const { runs, problems } = await importFiles({ torn: bytes.subarray(0, end) }, { pieceBytes: 999 });
    expect([runs.map(textsOf), problems]).toEqual([[["a"]], []]);
    fs.writeFileSync(file, bytes.subarray(0, end));
    open(folder).journal.append(HEADER, [said("c")]);
    expect(textsOf(journal.read("r1"))).toEqual(["a", "c"]);
  }
});

it("reports a full disk once, and writes what it held once there is room", () => {
  const { journal, folder, problems } = open();
  journal.append(HEADER, [said("a")]);
  const free = fillDisk();
  for (const text of "bc") journal.append(HEADER, [said(text)]);
  journal.remember("abc1", 1);
  expect([textsOf(journal.read("r1")), journal.recall("abc1")]).toEqual([["a", "b", "c"], [1]]);
  expect([journal.flush(), problems]).toEqual([false, [expect.stringContaining("ENOSPC")]]);

  free();
  journal.append({ ...HEADER, id: "r2" }, [said("x")]);
  const later = open(folder).journal;
  expect([textsOf(later.read("r1")), later.recall("abc1")]).toEqual([["a", "b", "c"], [1]]);
});

it("makes its folder again where the user has deleted it", () => {
  const { journal, folder, problems } = open();
  fs.rmSync(folder, { recursive: true });
  journal.append(HEADER, [said("a")]);
  expect([textsOf(open(folder).journal.read("r1")), problems]).toEqual([["a"], []]);
});

it.each([
  ["a missing line", (lines) => lines.toSpliced(1, 1), /Steps of the run "r1" are missing/],
  [
    "a newer version",
    (lines) => [lines[0], lines[1].replace('"version":1', '"version":2')],
    /Update Loopscope/,
  ],
  [
    "a damaged event",
    (lines) => [lines[0], lines[1].replace('"atMs":0', '"atMs":"x"')],
    /damaged at events.0/,
  ],
])("is imported up to %s, which is named", async (_, damage, message) => {
  const { journal, file } = open();
  for (const text of "abc") journal.append(HEADER, [said(text)]);
  const { runs, problems } = await importFiles({
    run: damage(fs.readFileSync(file, "utf8").split("\n")).join("\n"),
  });
  expect([runs.map(textsOf), problems]).toEqual([[["a"]], [expect.stringMatching(message)]]);
});

it("keeps a reader's copy equal to the run, however the run is revised and whenever the reader asks", () => {
  const { journal, file } = open();
  const version = fc.record({
    texts: fc.array(fc.constantFrom("a", "é"), { minLength: 1, maxLength: 5 }),
    isRead: fc.boolean(),
  });
  const property = fc.property(fc.array(version), (versions) => {
    fs.rmSync(file, { force: true });
    let copy = { events: [], cursor: undefined };
    for (const { texts, isRead } of versions) {
      journal.revise({ ...HEADER, events: texts.map(said) }, "otlp");
      if (!isRead) continue;
      const { from, events, cursor } = journal.updateSince("r1", copy.cursor);
      copy = { events: [...copy.events.slice(0, from), ...events], cursor };
      expect(textsOf(copy)).toEqual(texts);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

it("gives a reader only what is new, and the whole run for a cursor that it does not know", () => {
  const { journal } = open();
  journal.append(HEADER, [said("a")]);
  const { cursor } = journal.updateSince("r1");
  expect(journal.updateSince("r1", cursor)).toMatchObject({ from: 1, events: [], cursor });
  journal.append(HEADER, [said("b")]);
  expect(journal.updateSince("r1", cursor)).toMatchObject({ from: 1, events: [said("b")] });
  for (const unknown of ["0.abc", "7.abc", "99999999.abc", "-1", "x"])
    expect(journal.updateSince("r1", unknown)).toMatchObject({ from: 0, events: [said("a"), said("b")] });
});

it("keeps the day's spending across a restart, and starts again the next day", async () => {
  const { journal, folder } = open();
  const ledger = journalLedger(journal, () => "Monday");
  ledger.claim(2, () => true).settle(0.5);
  await ledger.claim(1, () => true);
  await ledger.claim(9, () => false);
  const totalOn = (day) => journalLedger(open(folder).journal, () => day).claim(0, () => true).todayUsd;
  expect([totalOn("Monday"), totalOn("Tuesday")]).toEqual([1.5, 0]);
});
