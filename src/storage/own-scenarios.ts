import { Dexie } from "dexie";
import { stringify } from "safe-stable-stringify";
import type { OwnTool } from "../agent/tools/own-tool.ts";
import type { OwnScenario } from "../course/scenarios/own/own-scenario.ts";
import { newScenarioId } from "../course/scenarios/scenario.ts";
import { db } from "./database.ts";

export async function listOwnScenarios(): Promise<OwnScenario[]> {
  return (await db.scenarios.toArray()).toSorted((a, b) => a.title.localeCompare(b.title));
}

export function loadOwnScenario(id: string): Promise<OwnScenario | undefined> {
  return db.scenarios.get(id);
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

/**
 * Puts an item back into the list at `path`, such as "tools.0.replies", and keeps every edit since. `before` is the
 * scenario as it was when the item was removed.
 */
export async function insertInOwnScenario(before: OwnScenario, path: string, place: number): Promise<void> {
  const item = (Dexie.getByKeyPath(before, path) as unknown[])[place];
  const found = await db.scenarios.where({ id: before.id }).modify((scenario) => {
    const moved = path.replace(/(?<=^tools\.)\d+/, (was) =>
      String(placeOfTool(Number(was), before, scenario)),
    );
    const list: unknown = Dexie.getByKeyPath(scenario, moved);
    if (!Array.isArray(list)) throw new Error("This cannot be undone: the tool that held it is gone.");
    list.splice(place, 0, item);
  });
  if (found === 0) throw new Error("This cannot be undone: the scenario is gone.");
}

/** Puts a tool back as it was in `before`. */
export async function replaceInOwnScenario(before: OwnScenario, place: number): Promise<void> {
  await db.scenarios.where({ id: before.id }).modify((scenario) => {
    const [now, tool] = [placeOfTool(place, before, scenario), before.tools[place]];
    if (now < 0 || !tool) throw new Error("This cannot be undone: the tool is gone.");
    scenario.tools[now] = tool;
  });
}

/** Where a tool is now, or -1. Tools have no ids, and another tab may have added, removed or renamed some. */
function placeOfTool(was: number, { tools: before }: OwnScenario, { tools: now }: OwnScenario): number {
  const name = before[was]?.name;
  const isUnique = (tools: OwnTool[]) => tools.filter((tool) => tool.name === name).length === 1;
  if (isUnique(before) && isUnique(now)) return now.findIndex((tool) => tool.name === name);
  // It was renamed, or has no name of its own. It is still in its place if nothing else about the list has changed.
  const shapeOf = (tools: OwnTool[]) =>
    stringify(tools.map((tool, place) => (place === was ? [tool.description, tool.parameters] : tool.name)));
  return shapeOf(before) === shapeOf(now) ? was : -1;
}

export function deleteOwnScenario(id: string): Promise<void> {
  return db.scenarios.delete(id);
}

/**
 * Returns the stored ids. If a stored scenario has the same id and other content, it is kept and the import becomes a
 * copy.
 */
export function importOwnScenarios(scenarios: OwnScenario[]): Promise<string[]> {
  return db.transaction("rw", db.scenarios, async () => {
    const stored = await db.scenarios.toArray();
    const rows = scenarios.map((scenario) => {
      const copyAs = (id: string) => ({ ...scenario, id, title: `${scenario.title} (imported)` });
      const own = stored.find(({ id }) => id === scenario.id);
      if (stringify(own) === stringify(scenario)) return scenario;
      const copy = stored.find((one) => stringify(one) === stringify(copyAs(one.id)));
      return copy ?? (own ? copyAs(newScenarioId()) : scenario);
    });
    return db.scenarios.bulkPut(rows, { allKeys: true });
  });
}
