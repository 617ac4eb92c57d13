// Runs the Python code that `policyAsCode` writes in the real frameworks, on scripted models and with no network.
//
//   python3 -m venv /tmp/frameworks
//   /tmp/frameworks/bin/pip install -r checks/frameworks/requirements.txt
//   PYTHON=/tmp/frameworks/bin/python npm run check:frameworks
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { parsePolicy } from "../../dist/node/engine/policy-file.js";
import { policyAsCode } from "../../dist/node/formats/code/targets.js";

const ODD_NAME = 'a"b\\\n""" {x}\u2028\u202E# é😀:|';

/** A model makes `perReply` calls a step, for 1,100 tokens and $0.10. `expected` is its calls and the tool's. */
const CASES = [
  { name: "1 step", policy: { steps: { max: 1 } }, expected: [1, 1] },
  { name: "7 steps", policy: { steps: { max: 7 } }, expected: [7, 7] },
  { name: "150 steps", policy: { extends: "coding", cost: false }, expected: [150, 150] },
  { name: "an answer at the last step", policy: { steps: { max: 4 } }, answerAt: 4, expected: [4, 3] },
  { name: "no limits", policy: { extends: "unguarded" }, answerAt: 60, expected: [60, 59] },
  { name: "5 tool calls", policy: { toolCalls: { max: 5 } }, expected: [6, 5] },
  { name: "3 calls a reply", policy: { toolCalls: { perReply: 3 } }, perReply: 4, expected: [1, 0] },
  {
    name: "2 calls to a tool",
    policy: { tools: { [ODD_NAME]: { maxCalls: 2 } } },
    tool: ODD_NAME,
    expected: [3, 2],
  },
  { name: "approval", policy: { tools: { search: { approval: true } } }, expected: [1, 0] },
  { name: "3,000 tokens", policy: { tokens: { max: 3000 } }, expected: [3, 2] },
  { name: "$0.25", policy: { cost: { maxUsd: 0.25 } }, only: "pydantic-ai", expected: [3, 2] },
  { name: "2 retries", policy: { retries: { max: 2 } }, fails: true, expected: [3, 0] },
  { name: "no retries", policy: { retries: false }, fails: true, expected: [1, 0] },
  { name: "a deadline", policy: { deadline: { maxSeconds: 1 } }, hangs: true, expected: [1, 0] },
  {
    name: "7 steps in a graph",
    policy: { steps: { max: 7 } },
    only: "langchain",
    graph: true,
    expected: [7, 7],
  },
  {
    name: "an answer at a graph's last step",
    policy: { steps: { max: 4 } },
    only: "langchain",
    graph: true,
    answerAt: 4,
    expected: [4, 3],
  },
];

for (const target of ["openai-agents", "langchain", "pydantic-ai"]) {
  const cases = CASES.filter(({ only = target }) => only === target).map((one) => {
    const { policy } = parsePolicy(one.policy);
    return { ...one, code: policyAsCode(target, policy).code, maxOutputTokens: policy.maxOutputTokens };
  });
  const script = fileURLToPath(new URL(`run_${target.replace("-", "_")}.py`, import.meta.url));
  const { status, error } = spawnSync(process.env.PYTHON ?? "python3", ["-B", script], {
    input: JSON.stringify(cases),
    stdio: ["pipe", "inherit", "inherit"],
  });
  if (error) throw error;
  if (status !== 0) process.exitCode = 1;
}
