import { defineGuard, type Watcher } from "../guard.ts";
import { ruleFor, type ToolRules } from "../tool-rules.ts";
import { stop } from "../verdict.ts";

export const permissions = defineGuard({
  key: "permissions",
  label: "Permissions",
  ending: "a call needs permission",
  explanation:
    "Blocks a call that the task's current phase does not allow. A tool that needs approval is blocked even with this off.",
  lesson: "handing-over",
  advice:
    "Offer the agent only the tools that it may use at each stage, and say in the prompt which actions need a person.",
  settings: {},
  code: () => ({ beforeCall: ['if (!isAllowed(call)) return stop("blocked");'] }),
  sees: ["call"],
  watch: (_settings, rules) => watchCalls(rules, { checksPhases: true }),
  watchWhenOff: (rules) => (needsApprovals(rules) ? watchCalls(rules, { checksPhases: false }) : undefined),
});

export function needsApprovals({ tools }: ToolRules): boolean {
  return Object.values(tools).some(({ approval }) => approval);
}

function watchCalls(rules: ToolRules, { checksPhases }: { checksPhases: boolean }): Watcher<"call"> {
  return ({ call, tool, denial, isApproved }) => {
    if (isApproved) return undefined;
    const block = (why: string) => stop("blocked", `Call ${call} was not run: ${why}.`, { calls: [call] });

    if (denial && checksPhases) {
      const fault = denial.of === "tool" ? "is not allowed" : "may not touch that resource";
      return block(`${tool} ${fault} in the ${denial.phase} phase`);
    }
    return ruleFor(rules, tool)?.approval ? block(`${tool} needs a person's approval`) : undefined;
  };
}
