import { runWorkload, WORKLOAD_NAME } from "../course/scenarios/workload.ts";
import { prepareImport, storeImports } from "./imports.ts";

/** Stores the simulated workload in one write, so that no screen shows a part of it. Gives its collection. */
export async function addWorkload(): Promise<string> {
  const batch = [];
  for await (const run of runWorkload()) batch.push(prepareImport(run, WORKLOAD_NAME));
  await storeImports(batch);
  return WORKLOAD_NAME;
}
