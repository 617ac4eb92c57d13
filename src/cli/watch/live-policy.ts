import { EventEmitter } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import writeFileAtomic from "write-file-atomic";
import { toPolicyFile } from "../../engine/policy-file.ts";
import { choosePreset, isPresetName, type PolicyChoice } from "../../engine/presets.ts";
import { readPolicyFile } from "../../formats/policy-bytes.ts";
import { decodeText } from "../../formats/text.ts";
import { InputError } from "../../run/input-error.ts";
import { messageOf } from "../../run/words.ts";
import type { PolicyInForce } from "../../watch/watch.ts";
import { readPolicyBytes } from "../policy-option.ts";

/** The policy that `--policy` names, which is read again when its file changes. */
export class LivePolicy extends EventEmitter<{ change: [PolicyInForce] }> {
  #inForce: PolicyInForce;
  #stamp: string | undefined;
  /** The keys that the file itself has, as opposed to its preset. */
  #keys: string[];

  static async load(name: string): Promise<LivePolicy> {
    if (isPresetName(name))
      return new LivePolicy(name, { choice: withoutDaily(choosePreset(name)), keys: [] }, undefined);
    const stamp = stampOf(name);
    return new LivePolicy(name, choiceIn(name, await readPolicyBytes(name)), stamp);
  }

  private constructor(name: string, { choice, keys }: ReadPolicy, stamp: string | undefined) {
    super();
    this.#inForce = { policy: { name, ...choice }, policyProblem: null };
    this.#stamp = stamp;
    this.#keys = keys;
  }

  /** Whether the user has asked for a limit in dollars, and not only taken one along with a preset. */
  get setsDollars(): boolean {
    const { policy } = this.current().policy;
    return (["cost", "daily"] as const).some((key) => policy[key] && this.#keys.includes(key));
  }

  get isFile(): boolean {
    return this.#stamp !== undefined;
  }

  /** Writes the file. The daily budget on a screen is that device's, so the file keeps its own. */
  put({ preset, policy }: PolicyChoice): void {
    const { policy: inForce, policyProblem } = this.current();
    if (policyProblem !== null) throw new InputError("The policy file is being edited. Mend it first.");
    const { daily: _daily, ...file } = toPolicyFile({ preset, policy });
    if (this.#keys.includes("daily")) file.daily = inForce.policy.daily;
    if (this.#keys.includes("cost") && policy.cost) file.cost ??= { maxUsd: policy.cost.maxUsd };
    writeFileAtomic.sync(inForce.name, `${JSON.stringify(file, null, 2)}\n`);
    this.current();
  }

  /** It looks at the file each time, so a request that follows a save is judged by what was saved. */
  current(): PolicyInForce {
    const { policy, policyProblem } = this.#inForce;
    const { name } = policy;
    const stamp = this.#stamp && stampOf(name);
    if (stamp === this.#stamp) return this.#inForce;
    this.#stamp = stamp;
    try {
      const { choice, keys } = choiceIn(name, readFileSync(name));
      const next = { name, ...choice };
      this.#keys = keys;
      const isSame = isDeepStrictEqual(next, policy);
      if (isSame && policyProblem === null) return this.#inForce;
      this.#inForce = { policy: isSame ? policy : next, policyProblem: null };
    } catch (error) {
      if (messageOf(error) === policyProblem) return this.#inForce;
      this.#inForce = { policy, policyProblem: messageOf(error) };
    }
    this.emit("change", this.#inForce);
    return this.#inForce;
  }
}

/** A value that changes whenever the file does. It is `undefined` for a pipe, which cannot be read twice. */
function stampOf(file: string): string | undefined {
  try {
    const found = statSync(file);
    return found.isFile() ? `${found.ino} ${found.size} ${found.ctimeMs}` : undefined;
  } catch {
    return "missing";
  }
}

interface ReadPolicy {
  choice: PolicyChoice;
  keys: string[];
}

function choiceIn(name: string, bytes: Uint8Array): ReadPolicy {
  const choice = readPolicyFile(name, bytes);
  const keys = Object.keys(JSON.parse(decodeText(bytes)) as object);
  return { choice: keys.includes("daily") ? choice : withoutDaily(choice), keys };
}

/** Every preset has a daily budget, which is meant for the Playground and would stop a real agent by surprise. */
function withoutDaily({ preset, policy }: PolicyChoice): PolicyChoice {
  return { preset, policy: { ...policy, daily: false } };
}
