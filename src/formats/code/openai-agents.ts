import { returnWithin, tally } from "./python.ts";
import type { CodeTarget } from "./target.ts";

export const openAiAgents: CodeTarget = {
  name: "OpenAI Agents SDK",
  language: "python",
  alsoExpresses: [],

  write(policy) {
    const { steps, deadline, retries } = policy;
    const counter = tally(policy, { callsInRun: true, tokens: true });
    return [
      deadline && ["import asyncio", ""],
      `from agents import ModelRetrySettings, ModelSettings, RunConfig, ${counter ? "RunHooks, " : ""}Runner${retries ? ", retry_policies" : ""}`,
      counter && [
        counter,
        "",
        "",
        "class Limits(Tally, RunHooks):",
        "    async def on_llm_end(self, context, agent, response):",
        '        tools = [item.name for item in response.output if item.type == "function_call"]',
        "        self.add(tools, response.usage.total_tokens)",
      ],
      "",
      "",
      "async def run(agent, task):",
      retries
        ? [
            "    passing = retry_policies.any(",
            "        retry_policies.network_error(),",
            "        retry_policies.http_status([408, 429, *range(500, 600)]),",
            "    )",
            `    retry = ModelRetrySettings(max_retries=${retries.max}, policy=passing)`,
          ]
        : "    retry = ModelRetrySettings(max_retries=0)",
      "    running = Runner.run(",
      "        agent,",
      "        task,",
      // Left out, it would be 10.
      `        max_turns=${steps ? steps.max : "None"},  # A turn is one model call.`,
      counter && "        hooks=Limits(),",
      `        run_config=RunConfig(model_settings=ModelSettings(max_tokens=${policy.maxOutputTokens}, retry=retry)),`,
      "    )",
      returnWithin(policy),
    ];
  },
};
