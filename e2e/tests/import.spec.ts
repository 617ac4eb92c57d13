import { mkdir, symlink, writeFile } from "node:fs/promises";
import { constants, gzipSync } from "node:zlib";
import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { requestOf } from "../../src/formats/import/spans/testing/protobuf.ts";
import { lines, looping, SEARCH, trajectory } from "../../src/formats/import/testing/files.ts";
import { test } from "../support/app.ts";
import { loopscope, shell } from "../support/cli.ts";

const FAILED = looping("ticket-1", { extra: { success: false } });
const FINE = trajectory("ticket-2", [SEARCH], { extra: { success: true } });

async function folderOf(files) {
  const folder = test.info().outputPath("last-week");
  await mkdir(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) await writeFile(`${folder}/${name}`, content);
  return folder;
}

async function pick(page, button, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button.click()]);
  await chooser.setFiles(files);
}

const report = (page) => page.getByRole("status", { name: "Import" });

test("a folder becomes a collection, whose runs open with their repeats and where a policy stops them", async ({
  page,
  app,
}) => {
  const folder = await folderOf({
    "runs.jsonl.gz": gzipSync(lines([FINE, FAILED])),
    "notes.json": '{"todo":1}',
    "photo.png": "x",
  });
  await page.goto("/");
  await page.getByRole("link", { name: "open your own traces" }).click();
  await pick(page, app.button("Choose a folder"), folder);
  await expect(report(page)).toHaveText("2 runs added.");
  await expect(page.getByRole("alert")).toHaveText([/notes\.json: It holds an object with the keys todo/]);
  await expect(page.getByText("Passed over 1 file: last-week/photo.png.")).toBeVisible();
  await expect(app.field("Collection")).toHaveValue("last-week");
  await expect(page.getByRole("region", { name: "Waste" })).toContainText(/Loops cost .*, in 1 of 2 runs/);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await app.openImport();
  await pick(page, app.button("Choose files"), `${folder}/runs.jsonl.gz`);
  await expect(report(page)).toHaveText("0 runs added. 2 already stored.");

  await page.getByRole("link", { name: "ticket-1" }).click();
  await expect(app.outcome).toContainText(/failed.*The loop wasted 4 calls, 4\.4k tokens, about \$0\.01/);
  await expect(app.rows.filter({ hasText: "same as call 1" })).toHaveCount(4);
  await expect(app.whatIf).toContainText("would have stopped at call 3");
  await page.getByText("Rules per tool").click();
  await page.getByText("search · read").click();
  await app.choose("Kind", "poll");
  await expect(app.whatIf).toContainText("would not have stopped this run");
});

test("a trace can be dropped or pasted", async ({ page, app }) => {
  await page.goto("/#/runs");
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "one.log"));
      return transfer;
    },
    lines([FINE]),
  );
  await page.getByText("Drop trace files").dispatchEvent("drop", { dataTransfer });
  await expect(page.getByRole("link", { name: "ticket-2" })).toBeVisible();

  await app.openImport();
  await page.getByText("Paste a trace").click();
  await page.getByRole("textbox", { name: "Trace as JSON" }).fill(JSON.stringify(FAILED, null, 2));
  await app.button("Import this text").click();
  await expect(page.getByRole("link", { name: "ticket-1" })).toBeVisible();
});

test("a token total that leaves out a call says so, in the list and in the run", async ({ page, app }) => {
  const steps = [{ prompt_tokens: 100 }, {}].map((metrics) => ({ source: "agent", message: "Hm.", metrics }));
  await app.importFile("run.json", lines([looping("ticket-3", { steps })]));
  await page.goto("/#/runs?columns=all");
  await expect(page.getByRole("cell", { name: "at least 100" })).toBeVisible();
  await app.titles.click();
  await expect(app.outcome).toContainText("The tokens leave out 1 model call with no count.");
});

test("a long import shows progress, and can be cancelled", async ({ page, app }) => {
  const many = lines(Array.from({ length: 60_000 }, (_, n) => looping(`run-${n}`)));
  await page.goto("/#/runs");
  await pick(page, app.button("Choose files"), `${await folderOf({ "many.gz": gzipSync(many) })}/many.gz`);
  await expect(page.getByText(/Reading… [1-9][\d,]* runs? added/)).toBeVisible();
  await app.button("Cancel").click();
  await expect(report(page)).toContainText("Cancelled");
  await expect(page.getByRole("table")).toBeVisible();
});

test("replay gives each run's verdict, and reports what it could not read", async () => {
  const folder = await folderOf({
    "runs.jsonl": `${lines([FINE, FAILED])}{"cut`,
    "labels.csv": "id,success\nticket-1,true\n",
  });
  const { status, stdout } = await loopscope(
    "replay",
    folder,
    "--policy",
    "loops-only",
    "--labels",
    `${folder}/labels.csv`,
    "--json",
  );
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    runs: [
      {
        id: "ticket-2",
        file: `${folder}/runs.jsonl`,
        modelCalls: 1,
        toolCalls: 1,
        inputTokens: 1000,
        outputTokens: 100,
        refused: [],
        stop: null,
      },
      {
        id: "ticket-1",
        success: true,
        refused: [2, 3],
        stop: { reason: "no_progress", guard: "duplicate", toolCall: 3 },
      },
    ],
    unreadable: [{ message: expect.stringContaining("line 3") }],
  });
});

test("replay is a check for CI", async () => {
  const hidden = trajectory("hidden", [["search", undefined, undefined]]);
  const folder = await folderOf({ "runs.jsonl": lines([FINE, FAILED]), "hidden.json": lines([hidden]) });
  const check = (file, percent) =>
    loopscope("replay", `${folder}/${file}`, "--policy", "loops-only", "--max-stopped", percent);
  expect(await check("runs.jsonl", "50")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/stops 1 of 2 runs.*ticket-1.*at call 3 of 5/s),
  });
  expect(await check("runs.jsonl", "49")).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("allows 49%"),
  });
  expect(await check("hidden.json", "100")).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("No run could be tested"),
  });
  expect((await check("runs.jsonl", "1.2.3")).status).toBe(2);
});

test("a pipe is read whole, zipped or not", async () => {
  const text = lines(Array.from({ length: 100 }, (_, place) => looping(`ticket-${place}`)));
  const folder = await folderOf({ plain: text, zipped: gzipSync(text) });
  for (const [file, command, expected] of [
    ["plain", "replay /dev/stdin", "of 100 runs"],
    ["zipped", "tune -", "of 100 runs"],
    ["zipped", "convert - --to csv", "ticket-99"],
  ]) {
    const { stdout, stderr } = await shell(`cat "$3" | "$1" "$2" ${command}`, `${folder}/${file}`);
    expect([stdout, stderr]).toEqual([expect.stringContaining(expected), ""]);
  }
});

test("the commands count a run once, however often a folder holds it", async () => {
  const text = lines([FAILED, looping(undefined)]);
  const folder = await folderOf({ "a.jsonl": text, "a.jsonl.gz": gzipSync(text) });
  await symlink("a.jsonl", `${folder}/latest.jsonl`);
  expect((await loopscope("replay", folder)).stdout).toContain("of 2 runs");
  expect((await loopscope("convert", folder, "--to", "atif")).stdout.trim().split("\n")).toHaveLength(2);
});

test("the parts of a protobuf trace become one run, across a reload", async ({ page, app }) => {
  const folder = await folderOf({ "1.pb": requestOf("a"), "2.pb": requestOf("b") });
  await page.goto("/");
  await page.getByRole("link", { name: "open your own traces" }).click();
  await pick(page, app.button("Choose files"), `${folder}/1.pb`);
  await expect(report(page)).toHaveText("1 run added.");
  await page.reload();
  await app.openImport();
  await pick(page, app.button("Choose files"), `${folder}/2.pb`);
  await expect(report(page)).toHaveText("0 runs added. 1 replaced by a longer log.");
});

test("a gzip file that is cut short gives every whole run before the cut", async ({ page, app }) => {
  const padded = Array.from({ length: 120 }, (_, n) => looping(`run-${n}`, { notes: "x".repeat(20_000) }));
  const folder = await folderOf({
    "cut.jsonl.gz": gzipSync(lines(padded), { finishFlush: constants.Z_SYNC_FLUSH }),
  });
  await page.goto("/#/runs");
  await pick(page, app.button("Choose files"), `${folder}/cut.jsonl.gz`);
  await expect(report(page)).toHaveText("120 runs added.");
  await expect(page.getByRole("alert")).toHaveText([/The gzip data is damaged or cut short/]);
});

test("--max-stopped 0 fails a policy that refuses a good run's call", async () => {
  const folder = await folderOf({
    "a.jsonl": lines([trajectory("twice", [SEARCH, SEARCH], { extra: { success: true } })]),
  });
  expect(await loopscope("replay", folder, "--policy", "loops-only", "--max-stopped", "0")).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("refuses a call"),
  });
});

test("no command prints a key that it finds in a trace", async () => {
  const key = "sk-proj-a1B2c3D4e5F6g7H8";
  const calls = Array(6).fill(["login", { key }, `Error: ${key} is wrong`]);
  const folder = await folderOf({ "a.jsonl": lines([trajectory("a", calls)]) });
  for (const command of [["loops"], ["loops", "--json"], ["replay", "--json"], ["convert", "--to", "html"]]) {
    const { status, stdout } = await loopscope(...command, folder);
    expect([status, stdout.includes("sk-proj")]).toEqual([0, false]);
  }
});
