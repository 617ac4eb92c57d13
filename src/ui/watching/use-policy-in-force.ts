import { useEffect, useRef } from "react";
import { stringify } from "safe-stable-stringify";
import { toPolicyFile } from "../../engine/policy-file.ts";
import { PRESETS, type PolicyChoice } from "../../engine/presets.ts";
import { policyInHistory } from "../policy/policy-in-history.ts";
import { useHashSearch } from "../routing.ts";
import { useTried } from "../runs/tried-policy.ts";

/** The guards on screen start as the policy in force, and follow its file until the user moves one. */
export function usePolicyInForce(inForce: PolicyChoice | undefined): void {
  const search = useHashSearch();
  const last = useRef(inForce);
  useEffect(() => {
    const onScreen = policyInHistory();
    if (inForce && (!onScreen || isSamePolicy(onScreen, last.current))) showPolicy(inForce);
    last.current = inForce;
  }, [inForce, search]);
}

export function showPolicy({ preset, policy }: PolicyChoice): void {
  // `watch` leaves out a preset's daily budget, which would otherwise count as a change to the preset.
  const daily = policy.daily || PRESETS[preset].daily;
  const choice = { preset, policy: { ...policy, daily } };
  useTried.setState({ choice });
  history.replaceState(toPolicyFile(choice), "");
}

/** The daily budget on screen is this device's, and has no part in judging a run. */
export function isSamePolicy(one: PolicyChoice, other: PolicyChoice | undefined): boolean {
  return stringify({ ...one.policy, daily: false }) === stringify({ ...other?.policy, daily: false });
}
