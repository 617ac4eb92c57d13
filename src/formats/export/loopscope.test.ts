import { format } from "oxfmt";
import { expect, it } from "vitest";
import * as z from "zod";
import { startScenario } from "../../course/scenarios/own/own-scenario.ts";
import { loopscopeFile, parseLoopscopeFile } from "../import/loopscope-file.ts";
import { importFiles } from "../import/testing/files.ts";
import { toLoopscopeJson } from "./loopscope.ts";
import { exported, simulate } from "./testing/runs.ts";

const policies = [{ name: "Night shift", file: { extends: "coding", steps: { max: 40 } } }];
const scenarios = [startScenario()];
const reopened = (contents) => parseLoopscopeFile(JSON.parse(toLoopscopeJson(contents)));

it("keeps a backup's policies and scenarios", () => {
  expect(reopened({ policies, scenarios })).toEqual({ runs: [], policies, scenarios });
});

it("names a policy that cannot be read", () => {
  expect(() => reopened({ policies: [{ name: "Odd", file: { steps: { max: 0 } } }] })).toThrow(
    /"Odd".*steps\.max must be/,
  );
});

it.each([{ policies }, { scenarios }])(
  "does not report a backup with no runs as unreadable",
  async (saved) => {
    expect(await importFiles({ "backup.json": toLoopscopeJson(saved) })).toEqual({ runs: [], problems: [] });
  },
);

// After a change to the schema, run this file with `-u`.
it("publishes the schema that it reads by", async () => {
  const schema = z.toJSONSchema(loopscopeFile, { io: "input" });
  const { code } = await format("schema.json", JSON.stringify(schema), { printWidth: 110 });
  await expect(code).toMatchFileSnapshot("../../../public/schema/loopscope-1.json");
});

it("writes a large export as a file a line, which reads back the same", async () => {
  const runs = [await simulate("stuck-repeat"), await simulate("slow-job")];
  const text = exported("loopscope", runs, { policies, mostChars: 1000 });
  expect(
    text
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line).policies),
  ).toEqual([undefined, undefined, policies]);
  expect(await importFiles({ "backup.jsonl": text })).toEqual({ runs, problems: [] });
});
