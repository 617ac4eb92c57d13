import { parsePolicy, toPolicyFile } from "../engine/policy-file.ts";
import type { PolicyChoice } from "../engine/presets.ts";
import { db } from "./database.ts";

export async function listPolicies(): Promise<{ name: string; choice: PolicyChoice }[]> {
  return (await db.policies.toArray()).map(({ name, file }) => ({ name, choice: parsePolicy(file) }));
}

/** Puts back the policy that was replaced or deleted. */
export type PutBack = () => Promise<unknown>;

/** It is stored as a policy file, which carries its version. */
export function savePolicy(name: string, choice: PolicyChoice): Promise<PutBack | undefined> {
  return overwrite(name, () => db.policies.put({ name, file: toPolicyFile(choice) }));
}

export function deletePolicy(name: string): Promise<PutBack | undefined> {
  return overwrite(name, () => db.policies.delete(name));
}

function overwrite(name: string, write: () => Promise<unknown>): Promise<PutBack | undefined> {
  return db.transaction("rw", db.policies, async () => {
    const before = await db.policies.get(name);
    await write();
    return before && (() => db.policies.put(before));
  });
}
