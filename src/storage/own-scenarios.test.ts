import "fake-indexeddb/auto";
import { expect, it } from "vitest";
import { startScenario } from "../course/scenarios/own/own-scenario.ts";
import { insertInOwnScenario, listOwnScenarios, saveOwnScenario } from "./own-scenarios.ts";

const tool = (name, ...replies) => ({ name, description: `About ${name}`, parameters: "", replies });

/** Undoes the removal of b's reply, after another tab has left these tools. */
async function undoneAmong(...tools) {
  const before = { ...startScenario(), tools: [tool("a"), tool("b", "gone"), tool("c")] };
  await saveOwnScenario({ ...before, tools });
  await insertInOwnScenario(before, "tools.1.replies", 0);
  return (await listOwnScenarios()).find(({ id }) => id === before.id).tools.map(({ replies }) => replies);
}

it("puts a reply back into its own tool, wherever that is now and whatever it is called", async () => {
  expect(await undoneAmong(tool("b"), tool("c"))).toEqual([["gone"], []]);
  expect(await undoneAmong(tool("a"), { ...tool("b"), name: "renamed" }, tool("c"))).toEqual([
    [],
    ["gone"],
    [],
  ]);
});

it("puts it into no other tool", async () => {
  await expect(undoneAmong(tool("a"), tool("c"))).rejects.toThrow("the tool that held it is gone");
});
