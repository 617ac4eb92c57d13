import { ruleFor } from "../policy.ts";
import { defineGuard, stop } from "./guard.ts";

export const permissions = defineGuard("permissions", ["call"], (_, policy) => (seen) => {
  if (seen.isApproved) return undefined;
  const { call, tool, denial } = seen;
  const block = (why: string) => stop("blocked", `Call ${call} was not run: ${why}.`, { calls: [call] });

  if (denial?.of === "tool") return block(`${tool} is not allowed in the ${denial.phase} phase`);
  if (denial) return block(`${tool} may not touch that resource in the ${denial.phase} phase`);
  return ruleFor(policy, tool)?.approval ? block(`${tool} needs a person's approval`) : undefined;
});
