import { mkdir, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { gzipSync, constants } from "node:zlib";
import { expect, it, onTestFinished } from "vitest";
import { toPolicyText } from "../engine/policy-file.ts";
import { choosePreset } from "../engine/presets.ts";
import { lines, looping } from "../formats/import/testing/files.ts";
import { passedOverLines } from "../formats/import/trace-file.ts";
import { openOutput } from "./output-file.ts";
import { readRuns } from "./read-runs.ts";
import { sourcesAt } from "./sources.ts";

const trace = (id) => lines([looping(id)]);
const POLICY = toPolicyText(choosePreset("balanced"));

/** Takes `{ path: text }`, where `{ to }` in place of the text makes a link. */
async function folderOf(files) {
  const top = await mkdtemp(join(tmpdir(), "loopscope-"));
  onTestFinished(() => rm(top, { recursive: true }));
  const folder = join(top, "week");
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    await mkdir(dirname(path), { recursive: true });
    await (content.to ? symlink(content.to, path) : writeFile(path, content));
  }
  return folder;
}

async function read(folder, ...more) {
  const found = await sourcesAt([folder, ...more.map((name) => join(folder, name))]);
  return readRuns(found, {}, (_, { file }) => relative(folder, file));
}

it("reads traces under any of their endings, and counts the rest without an error", async () => {
  const folder = await folderOf({
    "a.ndjson": trace("a"),
    "b.log": trace("b"),
    "._a.ndjson": "\0\x05",
    "labels.csv": "id,success\na,true",
    "node_modules/x/data.json": "{}",
    "package.json": "{}",
    "policy.json": POLICY,
    "server.log": '[info] Started\n{"level":30}\n',
  });
  const { runs, unreadable, passedOver } = await read(folder);
  expect([runs, unreadable]).toEqual([["a.ndjson", "b.log"], []]);
  expect(passedOverLines(passedOver)).toEqual([
    expect.stringMatching(/^Passed over 5 files and 1 folder: .* and 3 more\.$/),
    expect.stringContaining("labels.csv: This is a labels file."),
  ]);
});

it("follows links, and reads each file once under its own name", async () => {
  const folder = await folderOf({
    "../archive/a.json": trace("a"),
    "../unrelated.json": trace("u"),
    "monday/b.json": trace("b"),
    "monday/again": { to: ".." },
    latest: { to: "monday" },
    old: { to: "../archive" },
    up: { to: ".." },
    self: { to: "self" },
  });
  expect(await read(folder)).toMatchObject({ runs: ["monday/b.json", "old/a.json"], unreadable: [] });
});

it.each([
  [
    "JSON in no known format",
    { "a.json": trace("a"), "b.json": '{"turns":[]}' },
    [],
    "no known trace format",
  ],
  ["a broken link to a trace", { "a.json": trace("a"), "b.json": { to: "gone" } }, [], "ENOENT"],
  ["a folder of text logs", { "a.log": "Started" }, [], "The folder holds no trace"],
  [
    "a text log that is named outright",
    { "a.json": trace("a"), "b.log": "Started" },
    ["b.log"],
    "not valid JSON",
  ],
])("reports %s", async (_, files, named, message) => {
  const { unreadable } = await read(await folderOf(files), ...named);
  expect(unreadable).toMatchObject([{ message: expect.stringContaining(message) }]);
});

it("keeps every whole run of a large gzip file that is cut short", async () => {
  const padded = Array.from({ length: 300 }, (_, n) => looping(`run-${n}`, { notes: "x".repeat(20_000) }));
  const unfinished = gzipSync(lines(padded), { finishFlush: constants.Z_SYNC_FLUSH });
  const { runs, unreadable } = await read(await folderOf({ "a.jsonl.gz": unfinished }));
  expect(runs).toHaveLength(300);
  expect(unreadable).toMatchObject([{ message: "The gzip data is damaged or cut short." }]);
});

it("lets --out replace a policy in the folder, and no trace", async () => {
  const folder = await folderOf({ "a.log": trace("a"), "policy.json": POLICY });
  const { sources } = await sourcesAt([folder]);
  await expect(openOutput(join(folder, "policy.json"), sources)).resolves.toBeTypeOf("function");
  await expect(openOutput(join(folder, "a.log"), sources)).rejects.toThrow("would overwrite");
});
