/** The floor that replay is measured against: unzip and parse, and nothing else. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

const [folder] = process.argv.slice(2);
for (const name of readdirSync(folder).filter((one) => one.endsWith(".jsonl.gz"))) {
  for (const line of gunzipSync(readFileSync(join(folder, name)))
    .toString()
    .trimEnd()
    .split("\n"))
    JSON.parse(line);
}
