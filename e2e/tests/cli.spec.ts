import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { expect } from "@playwright/test";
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

for (const [call, message] of [
  ["run nope", 'no scenario "nope". The scenarios are endless-research'],
  ["run outage --seed 1.5", "seed must be a whole number"],
  ["run outage --policy strict", "--policy must be a policy file or one of unguarded"],
  ["run outage --policy package.json", "package.json: version must be 1"],
  ["run outage --model m", "--base-url and --model go together"],
  ["run outage --base-url nope --model m", "base URL must be an http://"],
  ["run outage --out no/such/folder.json", "--out must be a file that can be written"],
  ["run", "missing required argument"],
  ["rum", 'no command "rum"'],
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
