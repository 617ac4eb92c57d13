import type { Policy } from "../../engine/policy.ts";
import { literal, toolLimitsOf, type CodeTarget, type CodeLine } from "./target.ts";

/** A longer timer overflows, and fires at once. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

const quote = (text: string) => literal(text, "typescript");

export const aiSdk: CodeTarget = {
  name: "Vercel AI SDK",
  language: "typescript",
  alsoExpresses: [],

  write(policy) {
    const { steps, toolCalls, tokens, deadline, retries } = policy;
    const { maxCalls, needApproval } = toolLimitsOf(policy);
    const counts = toolCalls !== false || maxCalls.length > 0;
    const wraps = counts || needApproval.length > 0;
    return [
      '// The adapter in "loopscope/ai-sdk" carries the loop guards too.',
      `import { ${steps ? "stepCountIs, " : ""}type StopCondition, type ToolSet } from "ai";`,
      "",
      maxCalls.length > 0 && [
        `const MAX_CALLS = new Map([${maxCalls.map((rule) => `[${quote(rule.tool)}, ${rule.maxCalls}]`).join(", ")}]);`,
        "",
      ],
      needApproval.length > 0 && [
        `const NEED_APPROVAL = new Set([${needApproval.map(quote).join(", ")}]);`,
        "",
      ],
      "/** Call it for each run: generateText({ model, prompt, ...limits(tools) }) */",
      "export function limits<Tools extends ToolSet>(tools: Tools) {",
      counts && counter(policy, maxCalls.length > 0),
      wraps && wrapper(counts, needApproval.length > 0),
      "  const stopWhen: StopCondition<Tools>[] = [",
      steps && `    stepCountIs(${steps.max}),`,
      tokens &&
        `    ({ steps }) => steps.reduce((sum, { usage }) => sum + (usage.totalTokens ?? 0), 0) >= ${tokens.max},`,
      counts && "    () => isOver,",
      "  ];",
      "  return {",
      wraps ? "    tools: Object.fromEntries(limited) as Tools," : "    tools,",
      "    stopWhen,",
      `    maxOutputTokens: ${policy.maxOutputTokens},`,
      `    maxRetries: ${retries ? retries.max : 0},`,
      deadline && `    timeout: ${Math.min(Math.ceil(deadline.maxSeconds * 1000), LONGEST_TIMEOUT_MS)},`,
      "  };",
      "}",
    ];
  },
};

function counter({ toolCalls }: Policy, hasMaxCalls: boolean): CodeLine[] {
  return [
    "  // The SDK gives all the calls of one reply the same list of messages.",
    "  const calls: { name: string; reply: unknown }[] = [];",
    "  let isOver = false;",
    "  function count(name: string, reply: unknown) {",
    "    calls.push({ name, reply });",
    toolCalls && [
      `    isOver ||= calls.length > ${toolCalls.max};`,
      `    isOver ||= calls.filter((call) => call.reply === reply).length > ${toolCalls.perReply};`,
    ],
    hasMaxCalls &&
      "    isOver ||= calls.filter((call) => call.name === name).length > (MAX_CALLS.get(name) ?? Infinity);",
    '    if (isOver) throw new Error("Not run: a limit on tool calls was reached.");',
    "  }",
  ];
}

function wrapper(counts: boolean, asksApproval: boolean): CodeLine[] {
  return [
    "  const limited = Object.entries(tools).map(([name, tool]) => {",
    "    const copy = { ...tool };",
    asksApproval && "    if (NEED_APPROVAL.has(name)) copy.needsApproval = true;",
    counts && [
      "    const { execute } = tool;",
      "    if (execute) {",
      "      copy.execute = (input, options) => {",
      "        count(name, options.messages);",
      "        return execute(input, options);",
      "      };",
      "    }",
    ],
    "    return [name, copy];",
    "  });",
  ];
}
