import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { BIN, measure } from "./support.js";

const replay = (path, policy) => measure([BIN, "replay", path, "--policy", policy, "--json"]);

/** A slower folder is measured once, so that the whole takes under a minute. */
const MOST_MS_TO_REPEAT = 8000;

export function measureReplay(_scratch, folder) {
  const pair = () => ({
    parsing: measure(["bench/parse-only.js", folder]).ms,
    replaying: replay(folder, "balanced").ms,
  });
  const pairs = [pair()];
  if (pairs[0].replaying <= MOST_MS_TO_REPEAT) pairs.push(pair(), pair());
  const median = (field) => pairs.map((one) => one[field]).toSorted((a, b) => a - b)[pairs.length >> 1];
  const [replaying, parsing] = [median("replaying"), median("parsing")];
  console.log(`Replay takes ${replaying} ms, against ${parsing} ms to unzip and parse.`);
}

export function measureDetection(scratch, folder) {
  const classic = join(scratch, "classic.json");
  writeFileSync(
    classic,
    JSON.stringify({ extends: "classic", steps: false, cost: false, reflection: false }),
  );
  printDetection("loops-only", replay(folder, "loops-only"));
  printDetection("classic, without its steps, cost and reflection", replay(folder, classic));
}

function printDetection(name, { stdout }) {
  const { runs } = JSON.parse(stdout);
  const sum = (some, value) => some.reduce((total, run) => total + Number(value(run)), 0);
  const figures = (some) => {
    const [good, bad] = [true, false].map((label) => some.filter(({ success }) => success === label));
    const saved =
      sum(bad, ({ stop, toolCalls }) => (stop ? toolCalls - stop.toolCall : 0)) /
      sum(bad, ({ toolCalls }) => toolCalls);
    return {
      "successes stopped": `${sum(good, ({ stop }) => !!stop)} of ${good.length}`,
      "successes with a refusal": sum(good, ({ refused }) => refused.length > 0),
      "failures stopped": `${sum(bad, ({ stop }) => !!stop)} of ${bad.length}`,
      "failures' calls saved": Number.isNaN(saved) ? "none made" : `${(100 * saved).toFixed(1)}%`,
    };
  };
  const files = [...new Set(runs.map(({ file }) => file))];
  console.log(name);
  console.table({
    ...Object.fromEntries(
      files.map((one) => [basename(one), figures(runs.filter(({ file }) => file === one))]),
    ),
    all: figures(runs),
  });
}
