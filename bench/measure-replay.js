import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { BIN, check, madeUpRun, measure } from "./support.js";

const REPEATS = 3;

const replay = (path, policy, repeats) =>
  measure([BIN, "replay", path, "--policy", policy, "--json"], repeats);

export function measureReplay(scratch, folder) {
  function scratchFile(value) {
    writeFileSync(join(scratch, "input.json"), JSON.stringify(value));
    return join(scratch, "input.json");
  }

  const loopsOnly = replay(folder, "loops-only", REPEATS);
  printDetection("loops-only", loopsOnly);
  const classic = scratchFile({ extends: "classic", steps: false, cost: false, reflection: false });
  printDetection("classic, without its steps, cost and reflection", replay(folder, classic));

  const parsing = measure(["bench/parse-only.js", folder], REPEATS);
  check(
    `Replay ${loopsOnly.ms} ms against ${parsing.ms} ms to unzip and parse`,
    loopsOnly.ms / parsing.ms,
    " times",
    10,
  );

  // They are healthy, so that no guard stops the replay early.
  const [short, long] = [10_000, 100_000].map((calls) =>
    replay(scratchFile(madeUpRun("long", calls)), "loops-only", REPEATS),
  );
  check(`100,000 calls ${long.ms} ms against ${short.ms} ms for 10,000`, long.ms / short.ms, " times", 12);
  check(`100,000 calls ${long.mb} MB against ${short.mb} MB for 10,000`, long.mb / short.mb, " times", 12);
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
