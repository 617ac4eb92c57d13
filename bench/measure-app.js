import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { importFiles, longestTaskMs, timeOpening, withApp } from "./app.js";
import { BIN, check, linesByFile, madeUpRun, measure, renamed } from "./support.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const ROW = "[role=listbox] [role=option]";

async function checkOpening(what, page, path, selector, targetMs) {
  const { openMs, freshMs } = await timeOpening(page, path, selector);
  check(`${what}, opened in the app`, openMs, " ms", targetMs);
  check(`${what}, with a fresh load of the page`, freshMs, " ms", 1000);
}

/** Every script that a first visit fetches, until the network is quiet. */
export function measureFirstLoad(scratch) {
  return withApp(scratch, async (page) => {
    let scripts;
    page.on("response", (response) => response.url().endsWith(".js") && scripts.push(response.body()));
    for (const [name, path] of [
      ["the first page", "/"],
      ["the Playground", "/#/playground?scenario=slow-job"],
    ]) {
      await page.goto("about:blank");
      scripts = [];
      await page.goto(path, { waitUntil: "networkidle" });
      await button(page, "Run").waitFor();
      const bytes = (await Promise.all(scripts)).reduce((sum, body) => sum + gzipSync(body).length, 0);
      check(`JavaScript to show ${name}, gzipped`, bytes / 1000, " kB", 250);
    }
  });
}

/** Loops are found in one task, after the run has been drawn. */
async function checkLoopFinding(page, path) {
  await page.goto("about:blank");
  await page.goto(path);
  await page.locator(ROW).first().waitFor();
  const ms = await longestTaskMs(page, () => page.locator("[aria-label^='Loop: ']").first().waitFor());
  check("Its longest task in finding its loops, or 0 for none over 50 ms", ms, " ms", 200);
}

export function measureLongRun(scratch) {
  return withApp(scratch, async (page) => {
    const file = join(scratch, "long.json");
    writeFileSync(file, JSON.stringify(madeUpRun("long", 10_000, { loops: true })));
    await importFiles(page, file);
    // The list names a run's loop once its derived record is in the cache.
    await page.getByRole("table").getByText("wasted").waitFor();
    const path = `/${await page.getByRole("table").getByRole("link").first().getAttribute("href")}`;
    await checkOpening("A stored run of 10,000 steps", page, path, ROW, 600);

    await checkLoopFinding(page, path);

    const list = await page.getByRole("listbox").boundingBox();
    const ms = await longestTaskMs(page, async () => {
      for (let turn = 0; turn < 30; turn += 1) {
        await page.mouse.move(list.x + 200, list.y + 40);
        await page.mouse.wheel(0, 7000);
        await page.waitForTimeout(50);
        await page.mouse.click(list.x + 200, list.y + 40);
        await page.keyboard.press("ArrowDown");
      }
    });
    check("Its longest task in scrolling and selecting, or 0 for none over 50 ms", ms, " ms", 50);
  });
}

/** The time that the page's thread is busy, which the wait between two redraws cannot hide. */
export function measureLiveStep(scratch) {
  return withApp(scratch, async (page) => {
    const cdp = await page.context().newCDPSession(page);
    await cdp.send("Performance.enable");
    const busyMs = async () =>
      1000 *
      (await cdp.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
    const untilStep = (step) =>
      page.waitForFunction(
        (least) =>
          Number(/Steps(\d+)/.exec(document.querySelector('[aria-label="Cost gauge"]').textContent)[1]) >=
          least,
        step,
        { polling: 250 },
      );
    async function meanStepMs(steps) {
      const beforeMs = await busyMs();
      for (let step = 0; step < steps; step += 1) {
        await page.keyboard.press(".");
        await page.waitForTimeout(400);
      }
      return ((await busyMs()) - beforeMs) / steps;
    }

    await page.goto("/#/playground?scenario=wanderer&preset=unguarded");
    await page.getByRole("switch", { name: "Step limit" }).check();
    await page.getByRole("button", { name: "Step limit" }).click();
    await page.getByLabel("Most steps").fill("5000");
    await page.getByLabel("Speed").selectOption("instant");
    await button(page, "Step").focus();
    await meanStepMs(10);
    const earlyMs = await meanStepMs(20);
    await button(page, "Continue").click();
    await untilStep(2000);
    await button(page, "Pause").click();
    await page.waitForTimeout(2000);
    const lateMs = await meanStepMs(20);
    check(
      `A live step takes ${lateMs.toFixed(1)} ms past step 2,000 against ${earlyMs.toFixed(1)} ms at step 20`,
      lateMs / earlyMs,
      " times",
      2,
    );
  });
}

async function checkImport(page, file, bytes) {
  const replayMs = measure([BIN, "replay", file, "--json"]).ms;
  await page.goto("/#/runs");
  let importMs;
  const taskMs = await longestTaskMs(page, async () => {
    const startMs = performance.now();
    await importFiles(page, file);
    importMs = Math.round(performance.now() - startMs);
  });
  const what = `Importing ${Math.round(bytes / 1e6)} MB takes ${importMs} ms against ${replayMs} ms for replay`;
  check(what, importMs / replayMs, " times", 2);
  check("The longest task while importing it", taskMs, " ms", 200);
}

/** The labelled runs in one plain file, copied under new names until it has 100 MB. */
export function measureImport(scratch, folder) {
  const lines = linesByFile(folder).flat();
  const copies = [];
  let bytes = 0;
  while (bytes < 100e6) {
    copies.push(renamed(lines[copies.length % lines.length], copies.length));
    bytes += Buffer.byteLength(copies.at(-1));
  }
  const file = join(scratch, "copies.jsonl");
  writeFileSync(file, copies.join("\n"));
  return withApp(scratch, (page) => checkImport(page, file, bytes));
}

export function measureManyRuns(scratch) {
  return withApp(scratch, async (page) => {
    const file = join(scratch, "many.jsonl");
    const text = Array.from({ length: 20_000 }, (_, n) => JSON.stringify(madeUpRun(`run-${n}`, 12))).join(
      "\n",
    );
    writeFileSync(file, text);
    await checkImport(page, file, text.length);
    await checkOpening("The Runs screen with 20,000 runs", page, "/#/runs", "tbody tr[aria-rowindex]", 1000);
  });
}
