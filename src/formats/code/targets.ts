import type { Policy } from "../../engine/policy.ts";
import { aiSdk } from "./ai-sdk.ts";
import { langChain } from "./langchain.ts";
import { openAiAgents } from "./openai-agents.ts";
import { pydanticAi } from "./pydantic-ai.ts";
import { flatten, unexpressedBy, type CodeTarget, type Language } from "./target.ts";

export const CODE_TARGETS = {
  "ai-sdk": aiSdk,
  "openai-agents": openAiAgents,
  langchain: langChain,
  "pydantic-ai": pydanticAi,
} satisfies Record<string, CodeTarget>;

export type CodeTargetId = keyof typeof CODE_TARGETS;

/** Loopscope is on no registry, so `npx loopscope` outside a clone could fetch someone else's package. */
export const INSTALL_COMMAND = "npm ci && npm install --global .";

/** Generated code has no loop guards. This carries them to an agent in any language. */
export const WATCH_COMMAND = "loopscope watch --enforce --policy policy.json -- python agent.py";

export interface PolicyCode {
  code: string;
  language: Language;
  /** Keys of the policy. Where only a part of a guard is left out, that part follows in brackets. */
  unexpressed: string[];
}

export function policyAsCode(id: CodeTargetId, policy: Policy): PolicyCode {
  const target: CodeTarget = CODE_TARGETS[id];
  const { name, language } = target;
  const unexpressed = unexpressedBy(target, policy);
  const heading = flatten([
    `A Loopscope policy for ${name}.`,
    language === "python" && [
      "To keep the loop guards, run your agent unchanged with:",
      `  ${WATCH_COMMAND}`,
    ],
    unexpressed.length > 0 && ["Not expressed here:", unexpressed.map((guard) => `- ${guard}`)],
  ]).map((line) => `${language === "python" ? "#" : "//"} ${line}`);
  return { code: `${flatten([heading, target.write(policy)]).join("\n")}\n`, language, unexpressed };
}
