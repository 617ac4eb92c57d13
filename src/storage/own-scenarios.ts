import { stringify } from "safe-stable-stringify";
import { newScenarioId, type OwnScenario } from "../scenarios/own/own-scenario.ts";
import { db } from "./database.ts";

export async function listOwnScenarios(): Promise<OwnScenario[]> {
  return (await db.scenarios.toArray()).toSorted((a, b) => a.title.localeCompare(b.title));
}

/** Writes only the parts that differ from `before`, so that it keeps what another tab has done to the others. */
export async function saveOwnScenario(scenario: OwnScenario, before?: OwnScenario): Promise<void> {
  const changed = Object.entries(scenario).filter(
    ([key, part]) => part !== before?.[key as keyof OwnScenario],
  );
  await db.transaction("rw", db.scenarios, async () => {
    await db.scenarios.put({
      ...scenario,
      ...(await db.scenarios.get(scenario.id)),
      ...Object.fromEntries(changed),
    });
  });
}

export function deleteOwnScenario(id: string): Promise<void> {
  return db.scenarios.delete(id);
}

/** Gives the ids that they are stored under. One that has been edited here since is kept, beside the imported one. */
export function importOwnScenarios(scenarios: OwnScenario[]): Promise<string[]> {
  return db.transaction("rw", db.scenarios, async () => {
    const stored = await db.scenarios.bulkGet(scenarios.map(({ id }) => id));
    const rows = scenarios.map((scenario, place) =>
      stored[place] && stringify(stored[place]) !== stringify(scenario)
        ? { ...scenario, id: newScenarioId(), title: `${scenario.title} (imported)` }
        : scenario,
    );
    return db.scenarios.bulkPut(rows, { allKeys: true });
  });
}
