import { parsePolicy, toPolicyFile } from "../guards/policy-file.ts";
import type { PolicyChoice } from "../guards/presets.ts";
import { db } from "./database.ts";

export async function listPolicies(): Promise<{ name: string; choice: PolicyChoice }[]> {
  return (await db.policies.toArray()).map(({ name, file }) => ({ name, choice: parsePolicy(file) }));
}

/** It is stored as a policy file, which carries its version. */
export async function savePolicy(name: string, choice: PolicyChoice): Promise<void> {
  await db.policies.put({ name, file: toPolicyFile(choice) });
}

export function deletePolicy(name: string): Promise<void> {
  return db.policies.delete(name);
}
