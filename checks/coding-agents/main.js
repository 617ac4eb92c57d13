// Start it through main.sh, which says how.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { startUpstream } from "../../src/watch/testing/upstream.js";
import { AGENTS } from "./agents.js";

const BIN = join(import.meta.dirname, "../../dist/node/cli/main.js");
const TASK = "Mend the tide table";
const ERRAND = "ERRAND for the helper";
const FORCED = "I could not finish.";

const twelve = (call) => Array(12).fill(call);
const publish = ({ shell }) => shell("echo 'Error: no key to publish with' >&2; exit 1");

/** The calls that the scripted model makes in turn, as the main agent and as its helper, and what must come of them. */
const SESSIONS = {
  healthy: (agent, file) => ({
    main: [
      agent.shell(`grep 14:05 ${file}`),
      agent.read(file),
      agent.edit(file, "High: 41:05", "High: 14:05"),
      agent.shell(`grep 14:05 ${file}`),
      ...agent.delegate(ERRAND),
    ],
    helper: [agent.read(file)],
    expected: { answer: "Done.", stops: [], isMended: true },
  }),
  "shell loop": (agent) => ({ main: twelve(publish(agent)), expected: { answer: FORCED, stops: ["main"] } }),
  "edit loop": (agent, file) => ({
    main: [agent.read(file), ...twelve(agent.edit(file, "No such line", "High: 14:05"))],
    expected: { answer: FORCED, stops: ["main"] },
  }),
  "sub-agent loop": (agent) => ({
    main: agent.delegate(ERRAND),
    helper: twelve(publish(agent)),
    expected: { answer: "Done.", stops: ["helper"] },
  }),
};

function modelFor({ main, helper }) {
  return ({ raw, choice }) => {
    if (choice === "none") return { text: FORCED };
    if (!raw.includes('"tools":[{')) return { text: "A title" };
    const call = (raw.includes(TASK) ? main : helper).shift();
    return call ? { calls: [call] } : { text: "Done." };
  };
}

async function check(agent, sessionOf) {
  const home = mkdtempSync(join(tmpdir(), "loopscope-"));
  const [file, out] = [join(home, "work/tides.txt"), join(home, "runs")];
  for (const [name, text] of Object.entries({ ...agent.files, "work/tides.txt": "High: 41:05\n" })) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
  const session = sessionOf(agent, file);
  const upstream = await startUpstream(modelFor(session));
  try {
    const options = [
      "--enforce",
      "--port",
      "0",
      "--out",
      out,
      "--openai-url",
      `${upstream.url}/v1`,
      "--anthropic-url",
      upstream.url,
    ];
    const running = promisify(execFile)(
      process.execPath,
      [BIN, "watch", ...options, "--", ...agent.command(TASK)],
      {
        cwd: dirname(file),
        env: { PATH: process.env.PATH, HOME: home, SHELL: "/bin/bash", ...agent.environment },
        timeout: 120_000,
      },
    );
    running.child.stdin.end();
    const { stdout } = await running;

    const [journal, ...others] = readdirSync(out).filter((name) => name.endsWith(".jsonl"));
    const steps = readFileSync(join(out, journal), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const stops = steps.flatMap(({ events }) => events).filter(({ verdict }) => verdict?.action === "stop");
    const { answer, isMended = false } = session.expected;
    assert.deepEqual(
      {
        others,
        title: steps.at(-1).header.title,
        answer: stdout.trim().split("\n").at(-1),
        stops: [...new Set(stops.map(({ lane }) => (lane ? "helper" : "main")))],
        isMended: readFileSync(file, "utf8").includes("14:05"),
        hasNotes: upstream.requests.some(({ raw }) => raw.includes("[Loopscope]")),
      },
      { others: [], title: TASK, answer, stops: session.expected.stops, isMended, hasNotes: !isMended },
    );
  } finally {
    upstream.close();
    rmSync(home, { recursive: true, force: true });
  }
}

assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "Start this through main.sh.");
const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : Object.keys(AGENTS)) {
  for (const [title, sessionOf] of Object.entries(SESSIONS)) {
    const fault = await check(AGENTS[name], sessionOf).catch(({ message }) => message);
    console.log(`${name}, ${title}: ${fault ?? "as expected"}`);
    if (fault) process.exitCode = 1;
  }
}
