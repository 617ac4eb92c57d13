/** What a backup holds besides its runs. */
import { stringify } from "safe-stable-stringify";
import type { Restored } from "../formats/export/loopscope.ts";
import { db } from "./database.ts";
import { importOwnScenarios, listOwnScenarios } from "./own-scenarios.ts";

export async function loadSaved(): Promise<Restored> {
  return { policies: await db.policies.toArray(), scenarios: await listOwnScenarios() };
}

/** A policy or scenario that differs from the one stored under its name is kept beside it. */
export async function restoreSaved({ policies, scenarios }: Restored): Promise<void> {
  await importOwnScenarios([...scenarios]);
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
