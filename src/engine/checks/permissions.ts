import { defineCustomGuard, stop } from "../guard.ts";
import { ruleFor, type Policy } from "../policy.ts";

/** A tool's own `approval` holds even where the check on phases and resources is off. */
export function checksPermissions({ permissions: phases, tools }: Policy): boolean {
  return phases !== false || Object.values(tools).some(({ approval }) => approval);
}

export const permissions = defineCustomGuard({
  name: "permissions",
  sees: ["call"],

  watch(policy) {
    if (!checksPermissions(policy)) return undefined;
    return ({ call, tool, denial, isApproved }) => {
      if (isApproved) return undefined;
      const block = (why: string) => stop("blocked", `Call ${call} was not run: ${why}.`, { calls: [call] });

      if (denial && policy.permissions) {
        const fault = denial.of === "tool" ? "is not allowed" : "may not touch that resource";
        return block(`${tool} ${fault} in the ${denial.phase} phase`);
      }
      return ruleFor(policy, tool)?.approval ? block(`${tool} needs a person's approval`) : undefined;
    };
  },
});
