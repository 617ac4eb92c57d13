// Runs the lines under "Recording a trace" in docs/traces.md in the real frameworks, on a scripted local model,
// and compares what Loopscope reads with what happened. Name frameworks as arguments to record only those.
//
//   python3 -m venv /tmp/recordings
//   /tmp/recordings/bin/pip install -r checks/recordings/requirements.txt
//   PYTHON=/tmp/recordings/bin/python npm run check:recordings
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, openAsBlob, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { importRuns } from "../../dist/node/formats/import/import-runs.js";
import { SCRIPT, serveModel, USAGE } from "./model-server.js";

const run = promisify(execFile);
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const work = mkdtempSync(join(tmpdir(), "loopscope-recordings-"));

const python = (script) => () => [process.env.PYTHON ?? "python3", "-B", beside(script)];

function aiSdk(...packages) {
  return async (folder) => {
    // Version 7 needs Node 22.
    await run("npm", [
      "install",
      "--prefix",
      folder,
      "--prefer-offline",
      "--no-engine-strict",
      "node@22",
      "zod@4",
      ...packages,
    ]);
    copyFileSync(beside("record-ai-sdk.mjs"), join(folder, "record.mjs"));
    return [join(folder, "node_modules/.bin/node"), join(folder, "record.mjs")];
  };
}

const FRAMEWORKS = {
  "pydantic-ai": { heading: "Pydantic AI", prepare: python("record_pydantic_ai.py") },
  langchain: { heading: "LangChain and LangGraph", prepare: python("record_langchain.py") },
  "ai-sdk-6": { heading: "AI SDK", prepare: aiSdk("ai@6", "@ai-sdk/openai-compatible@2") },
  "ai-sdk-7": { heading: "AI SDK", prepare: aiSdk("ai@7", "@ai-sdk/openai-compatible@3") },
  strands: { heading: "Strands", prepare: python("record_strands.py") },
  smolagents: { heading: "smolagents", prepare: python("record_smolagents.py") },
  adk: { heading: "Google ADK", prepare: python("record_adk.py") },
  gemini: { heading: "Gemini", prepare: python("record_gemini.py"), endings: ["answer"], usage: null },
};

function linesUnder(heading) {
  const [, section] = readFileSync(beside("../../docs/traces.md"), "utf8").split(`\n### ${heading}\n`);
  return /```\w+\n(.*?)```/s.exec(section)[1];
}

async function record(name, { heading, prepare, endings = ["answer", "failure"] }) {
  const runs = [];
  for (const ending of endings) {
    const folder = join(work, name, ending);
    mkdirSync(folder, { recursive: true });
    runs.push({ ending, folder, url: await serveModel(ending) });
  }
  const [command, ...args] = await prepare(join(work, name));
  // The clients must not look for real credentials.
  const env = { ...process.env, GOOGLE_API_KEY: "unused", AWS_EC2_METADATA_DISABLED: "true" };
  const recording = run(command, args, { env });
  recording.child.stdin.end(JSON.stringify({ lines: linesUnder(heading), runs }));
  await recording;
  return runs;
}

async function eventsIn(file) {
  const blob = await openAsBlob(file);
  const imported = [];
  for await (const one of importRuns([{ name: file, stream: () => blob.stream() }])) imported.push(one);
  assert.deepEqual(
    imported.map(({ problem }) => problem),
    [undefined],
  );
  return imported[0].run.events;
}

function compare(events, ending, { usage = USAGE }) {
  const ofType = (wanted) => events.filter(({ type }) => type === wanted);
  const calls = ofType("tool-requested").filter(({ tool }) => tool !== "final_answer");
  assert.deepEqual(
    calls.map(({ tool, args }) => ({ name: tool, args })),
    SCRIPT.flat(),
  );

  const results = calls.map(({ call }) => ofType("tool-returned").find((one) => one.call === call));
  [/^14:05$/, /^15:40$/, /No berth is free/, /Calm\./].forEach((text, n) =>
    assert.match(results[n].text, text),
  );
  assert.deepEqual(
    results.map(({ status }) => status),
    ["ok", "ok", "error", "ok"],
  );

  const replies = SCRIPT.length + (ending === "answer" ? 1 : 0);
  assert.deepEqual(
    ofType("model-replied").map((reply) => reply.charge.usage),
    Array(replies).fill(usage),
  );
}

console.log(`Recording into ${work}`);
const names = process.argv.slice(2);
for (const name of names.length > 0 ? names : Object.keys(FRAMEWORKS)) {
  try {
    for (const { ending, folder } of await record(name, FRAMEWORKS[name])) {
      compare(await eventsIn(join(folder, "trace.json")), ending, FRAMEWORKS[name]);
      console.log(`ok     ${name}, ending in its ${ending}`);
    }
  } catch (error) {
    console.log(`FAILED ${name}: ${error.message}`);
    process.exitCode = 1;
  }
}
