import "fake-indexeddb/auto";
import { expect, it } from "vitest";
import { loadSaved, restoreSaved } from "./backup.ts";

const policy = (max) => ({ name: "Mine", file: { version: 1, steps: { max } } });

it("keeps a saved policy beside another of its name, and adds nothing the second time", async () => {
  for (const max of [5, 9, 9, 5]) await restoreSaved({ policies: [policy(max)], scenarios: [] });
  expect((await loadSaved()).policies).toEqual([policy(5), { ...policy(9), name: "Mine (imported)" }]);
});
