/** Measures the built program on a folder of labelled `.jsonl.gz` runs. See docs/detection.md and docs/tuning.md. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { measureReplay } from "./measure-replay.js";
import { measureRecommendations, measureSlider } from "./measure-tune.js";

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("usage: npm run bench -- FOLDER");
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), "loopscope-bench-"));
try {
  measureReplay(folder, scratch);
  measureRecommendations(folder, scratch);
  await measureSlider(folder, scratch);
} finally {
  rmSync(scratch, { recursive: true });
}
