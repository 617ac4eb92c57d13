import { parsePolicy, toPolicyFile } from "../guards/policy-file.ts";
import type { PolicyChoice } from "../guards/presets.ts";
import { db } from "./database.ts";

export function listPolicyNames(): Promise<string[]> {
  return db.policies.toCollection().primaryKeys();
}

/** It is stored as a policy file, which carries its version. */
export async function savePolicy(name: string, choice: PolicyChoice): Promise<void> {
  await db.policies.put({ name, file: toPolicyFile(choice) });
}

export async function loadPolicy(name: string): Promise<PolicyChoice> {
  return parsePolicy((await db.policies.get(name))?.file);
}

export function deletePolicy(name: string): Promise<void> {
  return db.policies.delete(name);
}
