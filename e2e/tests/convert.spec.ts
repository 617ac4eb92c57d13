import { readFile, symlink, writeFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { loopscope } from "../support/cli.ts";

const pathOf = (name) => test.info().outputPath(name);
const readJson = async (path) => JSON.parse(await readFile(path, "utf8"));

async function recordedRun() {
  await loopscope("run", "endless-research", "--out", pathOf("run.json"));
  return pathOf("run.json");
}

for (const format of ["atif", "otlp"]) {
  test(`convert writes ${format} that replays as the run did`, async () => {
    const [run, out] = [await recordedRun(), pathOf("out.json")];
    const replayed = async (path) => {
      const { stdout } = await loopscope("replay", path, "--policy", "loops-only", "--json");
      return { ...JSON.parse(stdout).runs[0], file: null };
    };
    expect(await loopscope("convert", run, "--to", format, "--out", out)).toMatchObject({
      status: 0,
      stdout: "",
    });
    expect(await replayed(out)).toEqual(await replayed(run));
  });
}

test("convert loses nothing of a backup, with or without runs", async () => {
  const { runs, ...envelope } = await readJson(await recordedRun());
  const policies = [{ name: "Mine", file: { steps: { max: 40 } } }];
  const texts = { title: "", request: "Hi", instructions: "", done: "" };
  const scenarios = [
    { id: "own-1", ...texts, followUps: [], documents: [], check: { type: "none", value: "" }, tools: [] },
  ];
  for (const kept of [[{ ...runs[0], label: true }], []]) {
    const backup = { ...envelope, runs: kept, policies, scenarios };
    await writeFile(pathOf("backup.json"), JSON.stringify(backup));
    const { status, stdout } = await loopscope("convert", pathOf("backup.json"), "--to", "loopscope");
    expect([status, JSON.parse(stdout)]).toEqual([0, backup]);
  }
});

test("convert never overwrites its input, under any name", async () => {
  const run = await recordedRun();
  const before = await readFile(run, "utf8");
  await symlink(run, pathOf("link.csv"));
  for (const [path, out] of [
    [run, run],
    [run, pathOf("link.csv")],
    [pathOf(""), run],
  ]) {
    expect(await loopscope("convert", path, "--to", "csv", "--out", out)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("Choose another file"),
    });
  }
  expect(await readFile(run, "utf8")).toBe(before);
});

test("convert exits 2 on a wrong call, and 1 where some input cannot be read", async () => {
  const [run, junk, out] = [await recordedRun(), pathOf("junk.json"), pathOf("log.csv")];
  await writeFile(junk, "not a trace");
  expect((await loopscope("convert", run)).status).toBe(2);
  expect((await loopscope("convert", run, "--to", "pdf")).status).toBe(2);
  expect((await loopscope("convert", run, junk, "--to", "csv", "--out", out)).status).toBe(1);
  expect((await loopscope("convert", junk, "--to", "csv", "--out", out)).status).toBe(1);
  expect(await readFile(out, "utf8")).toContain("endless-research");
});

test("the HTML report opens with no script and no request, with or without content", async ({ browser }) => {
  const [run, out] = [await recordedRun(), pathOf("report.html")];
  const page = await browser.newPage({ javaScriptEnabled: false, offline: true });
  const requests = new Set();
  page.on("request", (request) => requests.add(request.url()));
  const maps = [];
  for (const more of [[], ["--without-content"]]) {
    await loopscope("convert", run, "--to", "html", "--out", out, ...more);
    await page.goto(pathToFileURL(out).href);
    await expect(page.getByText(/^Stopped at call/).first()).toBeVisible();
    maps.push(await page.getByRole("img", { name: /^Loop map/ }).innerHTML());
  }
  expect(maps[1]).toBe(maps[0]);
  expect([...requests]).toEqual([pathToFileURL(out).href]);
  await page.close();
});
