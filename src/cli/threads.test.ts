import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it, onTestFinished } from "vitest";
import { withThreads } from "./threads.ts";

/** Gives each outcome of a job that says where it ran. On another thread, 3 is an error. */
async function outcomesOf(count, settings) {
  const folder = await mkdtemp(join(tmpdir(), "loopscope-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const file = join(folder, "job.mjs");
  await writeFile(
    file,
    "export default (n) => { if (n === 3) throw new Error('Unlucky.'); return `${n} there`; }",
  );
  const job = { work: (n) => `${n} here`, moduleUrl: pathToFileURL(file).href };
  const all = (work) =>
    Promise.all(Array.from({ length: count }, (_, n) => work(n).catch(({ message }) => message)));
  return withThreads(job, all, settings);
}

it("fills the other threads, does the rest itself, and loses only the input that fails", async () => {
  const outcomes = await outcomesOf(100, { threads: 2, aloneMs: 0 });
  expect(outcomes.slice(0, 5)).toEqual(["0 there", "1 there", "2 there", "Unlucky.", "4 there"]);
  expect(outcomes.at(-1)).toBe("99 here");
});

it.each([
  ["the work is short", { threads: 2, aloneMs: 60_000 }],
  ["there is one core", { threads: 0, aloneMs: 0 }],
])("works alone where %s", async (_, settings) => {
  expect(await outcomesOf(2, settings)).toEqual(["0 here", "1 here"]);
});
