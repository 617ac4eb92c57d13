import { useQuery } from "@tanstack/react-query";
import { choosePreset } from "../../engine/presets.ts";
import { show, type ShownRun } from "../timeline/shown-run.ts";
import { FIRST_DRAFT } from "./draft.ts";
import styles from "./Welcome.module.css";

export type ExampleName = "Unguarded" | "Guarded";
export type Examples = Record<ExampleName, ShownRun>;

async function runUnder(preset: string): Promise<ShownRun> {
  const { runScenario } = await import("../../course/scenarios/run-scenario.ts");
  return show(await runScenario({ ...FIRST_DRAFT, ...choosePreset(preset) }));
}

/** One scenario, run without guards and with them. The runs are made on the spot, and are not stored. */
export function useExamples(enabled: boolean): Examples | undefined {
  const { data } = useQuery({
    queryKey: ["examples"],
    queryFn: async () => ({ Unguarded: await runUnder("unguarded"), Guarded: await runUnder("balanced") }),
    staleTime: Infinity,
    structuralSharing: false,
    enabled,
  });
  return enabled ? data : undefined;
}

export function Purpose() {
  return (
    <div className={styles.purpose}>
      <h2>See why an agent loop runs away, and find the limits that stop it without stopping good work.</h2>
      <p>
        Below, one simulated agent is asked twice: <q>{FIRST_DRAFT.scenario.request}</q>
      </p>
    </div>
  );
}
