import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { scratchFolder } from "../testing/folders.ts";
import { exportOf, searchStep } from "../testing/otlp.ts";
import { CHAT_PATH, chatBody, user } from "../testing/requests.ts";
import { watching } from "../testing/whole-watch.ts";

it.each([
  ["runs", ["agent.py", "data.jsonl"]],
  [".", [".gitignore", "agent.py", "data.jsonl"]],
])("keeps the runs in %j out of Git, and none of the user's files", async (out, seen) => {
  const project = scratchFolder();
  const git = (...args) =>
    execFileSync("git", args, { cwd: project, encoding: "utf8", env: { PATH: process.env.PATH } });
  git("init", "--quiet");
  for (const name of ["agent.py", "data.jsonl"]) writeFileSync(join(project, name), "");

  const watch = await watching({ folder: join(project, out) });
  await watch.send(CHAT_PATH, {
    method: "POST",
    body: JSON.stringify(chatBody([user("When?")])),
    headers: { "content-type": "application/json" },
  });
  await watch.post(exportOf(searchStep(1)));
  await watch.close();

  expect(readdirSync(watch.folder).filter((name) => /^(r|otlp).*jsonl$/.test(name))).toHaveLength(2);
  expect(git("ls-files", "--others", "--exclude-standard").trim().split("\n")).toEqual(seen);
});
