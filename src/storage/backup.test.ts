import "fake-indexeddb/auto";
import { expect, it } from "vitest";
import { startScenario } from "../course/scenarios/own/own-scenario.ts";
import { loadSaved, restoreSaved } from "./backup.ts";
import { db } from "./database.ts";
import { saveOwnScenario } from "./own-scenarios.ts";

const policy = (max) => ({ name: "Mine", file: { version: 1, steps: { max } } });

it("keeps a saved policy beside another of its name, and adds nothing the second time", async () => {
  for (const max of [5, 9, 9, 5]) await restoreSaved({ policies: [policy(max)], scenarios: [] });
  expect((await loadSaved()).policies).toEqual([policy(5), { ...policy(9), name: "Mine (imported)" }]);
});

it("adds the backup's version of an edited scenario once, however often it is restored", async () => {
  const scenario = startScenario();
  await saveOwnScenario({ ...scenario, request: "Edited since." });
  for (const _ of [1, 2, 3]) await restoreSaved({ policies: [], scenarios: [scenario] });
  expect((await loadSaved()).scenarios.map(({ request }) => request)).toEqual(["Edited since.", ""]);
});

it("finds its copy of a policy after an earlier copy was deleted", async () => {
  await db.policies.clear();
  for (const max of [1, 2, 3]) await restoreSaved({ policies: [policy(max)], scenarios: [] });
  await db.policies.delete("Mine (imported)");
  await restoreSaved({ policies: [policy(3)], scenarios: [] });
  expect((await loadSaved()).policies).toHaveLength(2);
});
