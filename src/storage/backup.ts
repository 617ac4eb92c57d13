/** What a backup holds besides its runs. */
import { stringify } from "safe-stable-stringify";
import type { Restored } from "../formats/export/loopscope.ts";
import { db } from "./database.ts";
import { listExperiments, saveExperiment } from "./experiments.ts";
import { importOwnScenarios, listOwnScenarios } from "./own-scenarios.ts";

export async function loadSaved(): Promise<Restored> {
  const experiments = await listExperiments();
  return {
    policies: await db.policies.toArray(),
    scenarios: await listOwnScenarios(),
    ...(experiments.length > 0 && { experiments }),
  };
}

/** A policy or scenario that differs from the one stored under its name is kept beside it. */
export async function restoreSaved({ policies, scenarios, experiments = [] }: Restored): Promise<void> {
  await importOwnScenarios([...scenarios]);
  await Promise.all(experiments.map(saveExperiment));
  await db.transaction("rw", db.policies, async () => {
    for (const { name, file } of policies) {
      const namesakes = (await db.policies.toArray()).filter(
        (one) => one.name === name || one.name.startsWith(`${name} (imported)`),
      );
      if (namesakes.some((one) => stringify(one.file) === stringify(file))) continue;
      let free = name;
      while (await db.policies.get(free)) free += " (imported)";
      await db.policies.put({ name: free, file });
    }
  });
}
