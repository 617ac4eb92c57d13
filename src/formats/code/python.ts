/** What the Python targets share. */
import type { Policy } from "../../engine/policy.ts";
import { flatten, literal, toolLimitsOf, type CodeLine } from "./target.ts";

/** The limits that the framework has no option for, besides those for one reply and one tool. */
interface Lacks {
  callsInRun?: boolean;
  tokens?: boolean;
}

const quote = (text: string) => literal(text, "python");

/**
 * A Python class that counts each reply, called from a framework's hook. Returns `false` if the policy gives it
 * nothing to check.
 */
export function tally(policy: Policy, lacks: Lacks): CodeLine[] | false {
  const { toolCalls, tokens } = policy;
  const { maxCalls, needApproval } = toolLimitsOf(policy);
  const checks = flatten([
    needApproval.length > 0 &&
      stopIf("not NEED_APPROVAL.isdisjoint(tools)", "A tool needs a person's approval."),
    toolCalls && [
      !!lacks.callsInRun && stopIf(`len(self.calls) > ${toolCalls.max}`, "Too many tool calls in the run."),
      stopIf(`len(tools) > ${toolCalls.perReply}`, "Too many tool calls in one reply."),
    ],
    maxCalls.length > 0 &&
      stopIf(
        "any(self.calls.count(tool) > most for tool, most in MAX_CALLS.items())",
        "Too many calls to one tool.",
      ),
    !!lacks.tokens &&
      tokens &&
      stopIf(`tools and self.tokens >= ${tokens.max}`, "The token budget is used up."),
  ]);
  if (checks.length === 0) return false;
  return [
    "",
    maxCalls.length > 0 &&
      `MAX_CALLS = {${maxCalls.map((rule) => `${quote(rule.tool)}: ${rule.maxCalls}`).join(", ")}}`,
    needApproval.length > 0 && `NEED_APPROVAL = {${needApproval.map(quote).join(", ")}}`,
    (maxCalls.length > 0 || needApproval.length > 0) && "",
    "",
    "class Stopped(Exception):",
    "    pass",
    "",
    "",
    "class Tally:",
    '    """Counts one run, and stops it before any tool of a reply that passes a limit."""',
    "",
    "    def __init__(self):",
    "        self.calls = []",
    !!lacks.tokens && "        self.tokens = 0",
    "",
    `    def add(self, tools${lacks.tokens ? ", tokens" : ""}):`,
    "        self.calls += tools",
    !!lacks.tokens && "        self.tokens += tokens",
    checks,
  ];
}

function stopIf(condition: string, message: string): CodeLine[] {
  return [`        if ${condition}:`, `            raise Stopped("${message}")`];
}

/** The last line of a `run` function, for a framework with no deadline of its own. */
export function returnWithin({ deadline }: Policy): string {
  return deadline
    ? `    return await asyncio.wait_for(running, ${deadline.maxSeconds})`
    : "    return await running";
}
