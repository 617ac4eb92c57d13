import { runScenario, type Plan } from "../../course/scenarios/run-scenario.ts";
import type { Run } from "../../run/run.ts";
import { storedLedger } from "../../storage/spending.ts";
import { RunKeeper } from "./run-keeper.ts";

/** Runs a plan at full speed without showing it. The stored run is the only result, so a failure to save throws. */
export async function runUnseen(plan: Plan, signal?: AbortSignal): Promise<Run> {
  let saveProblem: string | null = null;
  const keeper = new RunKeeper(
    (change) => (saveProblem = "saveProblem" in change ? change.saveProblem : saveProblem),
  );
  const run = await runScenario(plan, {
    signal,
    ledger: storedLedger,
    onStart: (header) => keeper.start(header),
    onEvent: (event) => keeper.add(event),
    beforeStep: () => keeper.save().then(() => undefined),
  }).finally(() => keeper.finish());
  if (saveProblem !== null)
    throw new Error(`The run could not be saved. The browser said: ${String(saveProblem)}`);
  return run;
}
