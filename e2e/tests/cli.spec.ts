import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { expect } from "@playwright/test";
import { calling } from "../../src/agent/models/testing/model-server.ts";
import { startScenario } from "../../src/course/scenarios/own/own-scenario.ts";
import { toLoopscopeJson } from "../../src/formats/export/loopscope.ts";
import { lines, SEARCH, trajectory } from "../../src/formats/import/testing/files.ts";
import { test } from "../support/app.ts";
import { BIN, loopscope } from "../support/cli.ts";

test("loopscope serves the app and prints its URL", async ({ request }) => {
  const server = spawn(process.execPath, [BIN, "--port", "0"]);
  try {
    const [url] = /http:\/\/127\.0\.0\.1:\d+\//.exec(String(await once(server.stdout, "data")));
    expect(await (await request.get(url)).text()).toContain("<title>Loopscope</title>");
    expect(await loopscope("--port", new URL(url).port)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("Choose another --port"),
    });
  } finally {
    server.kill();
  }
});

test("run prints the terminal record and writes the run", async () => {
  const out = test.info().outputPath("run.json");
  const { status, stdout } = await loopscope("run", "stuck-repeat", "--seed", "4", "--json", "--out", out);
  const record = JSON.parse(stdout);
  expect(status).toBe(0);
  expect(record).toMatchObject({
    parentRunId: null,
    reason: "no_progress",
    guard: "duplicate",
    answer: { kind: "partial", text: expect.any(String) },
    steps: 3,
    toolCalls: 3,
    refusals: 2,
    costUsd: expect.any(Number),
  });
  expect(JSON.parse(await readFile(out, "utf8"))).toMatchObject({
    version: 1,
    runs: [{ id: record.runId, settings: { seed: 4 } }],
  });
});

for (const encoding of ["utf8", "utf16le"]) {
  test(`run reads a policy file saved as ${encoding} with a byte-order mark`, async () => {
    const policy = test.info().outputPath("policy.json");
    await writeFile(policy, '\uFEFF{\r\n "steps": { "max": 2 }\r\n}\r\n', encoding);
    const { stdout } = await loopscope("run", "long-list", "--policy", policy, "--json");
    expect(JSON.parse(stdout)).toMatchObject({ guard: "steps", steps: 2, changes: { "steps.max": 2 } });
  });
}

test("run uses a server, and its text cannot steer the terminal", async ({ serve }) => {
  const { baseUrl } = await serve(() => ({ text: "45 days\u001B[2J" }));
  const { stdout } = await loopscope("run", "stuck-repeat", "--base-url", baseUrl, "--model", "m");
  expect(stdout).toContain("Final answer: 45 days\\u001b[2J");
});

for (const signal of ["SIGINT", "SIGTERM"]) {
  test(`run shows a provider's rows as they happen, and keeps the run on ${signal}`, async ({ serve }) => {
    const { baseUrl, requests } = await serve((_, number) =>
      number === 0 ? calling("search", { query: "returns" }) : { text: "You have", ending: "hang" },
    );
    const out = test.info().outputPath("run.json");
    const model = ["--provider", "anthropic", "--base-url", baseUrl, "--model", "claude-sonnet-4-5"];
    const child = spawn(process.execPath, [BIN, "run", "stuck-repeat", ...model, "--json", "--out", out], {
      env: { ...process.env, LOOPSCOPE_API_KEY: "sk-planted" },
    });
    const [stdout, exit] = [text(child.stdout), once(child, "exit")];
    expect(String(await once(child.stderr, "data"))).toMatch(/1 {2}search returns/);
    child.kill(signal);

    expect(JSON.parse(await stdout)).toMatchObject({ reason: "cancelled", toolCalls: 1 });
    expect(await exit).toEqual([0, null]);
    expect(JSON.parse(await readFile(out, "utf8")).runs[0].events.at(-1).reason).toBe("cancelled");
    expect(requests[0].headers["x-api-key"]).toBe("sk-planted");
  });
}

test("run takes a scenario from the editor's file, and keeps it with the run", async ({ serve }) => {
  const { baseUrl, requests } = await serve(() => ({ text: "At nine." }));
  const [file, out] = ["scenarios.json", "run.json"].map((name) => test.info().outputPath(name));
  const scenarios = ["Open", "Close"].map((title) => ({
    ...startScenario(),
    title,
    request: `${title} when?`,
  }));
  await writeFile(file, `\uFEFF${toLoopscopeJson({ scenarios })}`);
  const run = (...more) => loopscope("run", file, "--base-url", baseUrl, "--model", "m", ...more);

  expect((await run()).stderr).toContain("--pick must name one");
  expect((await run("--pick", "Close", "--out", file)).stderr).toContain("--out would overwrite");
  expect((await run("--pick", "Close", "--out", out)).stdout).toMatch(/At nine\. +\[answer\]\n\nCompleted/);
  expect(JSON.stringify(requests[0].body)).toContain("Close when?");
  expect(JSON.parse(await readFile(out, "utf8")).scenarios).toEqual([scenarios[1]]);
});

for (const [call, message] of [
  ["run nope.json", "No scenario could be read from nope.json. ENOENT"],
  ["run outage --provider openai", "--provider and --model go together"],
  ["run nope", 'no scenario "nope". The scenarios are endless-research'],
  ["run outage --seed 1.5", "seed must be a whole number"],
  ["run outage --policy strict", "--policy must be a policy file or one of unguarded"],
  ["run outage --policy package.json", "package.json: version must be 1"],
  ["run outage --model m", "--base-url and --model go together"],
  ["run outage --base-url nope --model m", "base URL must be an http://"],
  ["run outage --out no/such/folder.json", "--out must be a file that can be written"],
  ["run", "missing required argument"],
  ["rum", 'no command "rum"'],
  ["serve", 'no command "serve". The commands are run, experiment,'],
  ["--port http", "--port must be a whole number"],
]) {
  test(`loopscope ${call} is a wrong call`, async () => {
    expect(await loopscope(...call.split(" "))).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  });
}

test("loops groups runs by cause, and names what it could not read", async () => {
  const [runs, broken] = [test.info().outputPath("run.json"), test.info().outputPath("broken.json")];
  const { runId } = JSON.parse((await loopscope("run", "retry-storm", "--json", "--out", runs)).stdout);
  await writeFile(broken, "{");
  const { status, stdout } = await loopscope("loops", runs, broken, "--json");
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toEqual({
    groups: [
      {
        kind: "same-error",
        tools: [expect.any(String)],
        cause: "401 Unauthorized: the API token was revoked.",
        runs: 1,
        wastedCalls: 4,
        wastedTokens: expect.any(Number),
        wastedUsd: expect.any(Number),
        remedies: ["cause", "prompt", "policy"].map((target) => ({ target, text: expect.any(String) })),
        loops: [{ id: runId, file: runs, firstCall: 1, lastCall: 5, end: "stopped" }],
      },
    ],
    unreadable: [{ file: broken, message: expect.any(String) }],
  });
  expect(await loopscope("loops", runs)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Cause: Renew the tool's credentials."),
  });
});

test("replay and loops say the same of every run of a file that is large enough for other threads", async () => {
  const file = test.info().outputPath("many.jsonl");
  const ids = Array.from({ length: 150 }, (_, n) => `run-${n}`);
  await writeFile(file, lines(ids.map((id) => trajectory(id, Array(100).fill(SEARCH)))));

  const { runs, unreadable } = JSON.parse((await loopscope("replay", file, "--json")).stdout);
  expect(unreadable).toEqual([]);
  expect(runs[0].stop.guard).toBe("duplicate");
  expect(runs).toEqual(ids.map((id) => ({ ...runs[0], id })));
  const { groups } = JSON.parse((await loopscope("loops", file, "--json")).stdout);
  expect(groups).toMatchObject([{ runs: 150, wastedCalls: 150 * 99 }]);
});
