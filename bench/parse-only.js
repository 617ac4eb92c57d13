/** The floor that replay is measured against: unzip and parse, and nothing else. */
import { linesByFile } from "./support.js";

for (const line of linesByFile(process.argv[2]).flat()) JSON.parse(line);
