/** Measures the built `loopscope replay` on a folder of labelled `.jsonl.gz` runs. See docs/detection.md. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

const REPEATS = 3;
const TARGETS = { overParsing: 10, overTenth: 12 };
const REPORT_MEMORY =
  "data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))";

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("usage: npm run bench -- FOLDER");
  process.exit(2);
}
const scratch = mkdtempSync(join(tmpdir(), "loopscope-bench-"));

/** The median of a few whole processes, start-up included. */
function measure(args, repeats = REPEATS) {
  const samples = Array.from({ length: repeats }, () => {
    const startMs = performance.now();
    const { status, stdout, stderr } = spawnSync(process.execPath, ["--import", REPORT_MEMORY, ...args], {
      encoding: "utf8",
      maxBuffer: 2 ** 30,
    });
    if (status !== 0) throw new Error(`${args.join(" ")} exited with ${status}: ${stderr}`);
    return {
      stdout,
      ms: Math.round(performance.now() - startMs),
      mb: Math.round(Number(stderr.trim().split("\n").at(-1)) / 1024),
    };
  });
  return samples.toSorted((a, b) => a.ms - b.ms)[repeats >> 1];
}

const replay = (path, policy, repeats) =>
  measure(["dist/node/cli/main.js", "replay", path, "--policy", policy, "--json"], repeats);

function scratchFile(name, value) {
  writeFileSync(join(scratch, name), JSON.stringify(value));
  return join(scratch, name);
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

/** A healthy run, so that no guard stops the replay early. */
function longRun(calls) {
  const steps = Array.from({ length: calls }, (_, n) => ({
    source: "agent",
    message: "",
    tool_calls: [
      {
        tool_call_id: "c",
        function_name: n % 3 ? "search" : "edit_file",
        arguments: { query: `records about item ${n}` },
      },
    ],
    observation: {
      results: [
        {
          source_call_id: "c",
          content: Array.from({ length: 40 }, (__, word) => `w${(n * 31 + word * word) % 99_991}`).join(" "),
        },
      ],
    },
  }));
  return scratchFile(`${calls}.json`, { schema_version: "ATIF-v1.8", agent: {}, steps });
}

function check(what, ratio, target) {
  console.log(`${what}: ${ratio.toFixed(1)} times (target: at most ${target})`);
  if (ratio > target) process.exitCode = 1;
}

try {
  const loopsOnly = replay(folder, "loops-only");
  const classic = scratchFile("classic.json", {
    extends: "classic",
    steps: false,
    cost: false,
    reflection: false,
  });
  printDetection("loops-only", loopsOnly);
  printDetection("classic, without its steps, cost and reflection", replay(folder, classic, 1));

  const parsing = measure(["bench/parse-only.js", folder]);
  check(
    `Replay ${loopsOnly.ms} ms against ${parsing.ms} ms to unzip and parse`,
    loopsOnly.ms / parsing.ms,
    TARGETS.overParsing,
  );

  const [short, long] = [10_000, 100_000].map((calls) => replay(longRun(calls), "loops-only"));
  check(
    `100,000 calls ${long.ms} ms against ${short.ms} ms for 10,000`,
    long.ms / short.ms,
    TARGETS.overTenth,
  );
  check(
    `100,000 calls ${long.mb} MB against ${short.mb} MB for 10,000`,
    long.mb / short.mb,
    TARGETS.overTenth,
  );
} finally {
  rmSync(scratch, { recursive: true });
}
