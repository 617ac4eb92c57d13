import { useQuery } from "@tanstack/react-query";
import type { Scenario } from "../../course/scenarios/scenario.ts";
import { useIsStorageDue } from "../storage-due.ts";

/** The user's scenarios, ready to run. It is `undefined` while they load, and empty where storage fails. */
export function useCompiledScenarios(): Scenario[] | undefined {
  return useQuery({
    queryKey: ["scenarios", "compiled"],
    enabled: useIsStorageDue(),
    queryFn: () => compileAll().catch(() => []),
    structuralSharing: false,
    gcTime: 0,
  }).data;
}

async function compileAll(): Promise<Scenario[]> {
  const { listOwnScenarios } = await import("../../storage/own-scenarios.ts");
  const stored = await listOwnScenarios();
  if (stored.length === 0) return [];
  const { compileScenario } = await import("../../course/scenarios/own/compile.ts");
  return stored.map(compileScenario);
}
