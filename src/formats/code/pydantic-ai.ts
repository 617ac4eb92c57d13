import { tally } from "./python.ts";
import { flatten, type CodeTarget } from "./target.ts";

export const pydanticAi: CodeTarget = {
  name: "Pydantic AI",
  language: "python",
  alsoExpresses: ["cost"],

  write(policy) {
    const { steps, toolCalls, tokens, cost, deadline, retries } = policy;
    const counter = tally(policy, {});
    const imports = flatten([counter && "AbstractCapability", retries && "RetryOnModelErrors"]);
    const capabilities = flatten([
      counter && "Limits()",
      // Its count includes the first try.
      retries && `RetryOnModelErrors(max_attempts=${retries.max + 1})`,
    ]);
    return [
      cost && ["from decimal import Decimal", ""],
      "from pydantic_ai import UsageLimits",
      imports.length > 0 && `from pydantic_ai.capabilities import ${imports.join(", ")}`,
      counter && [
        counter,
        "",
        "",
        "class Limits(Tally, AbstractCapability):",
        "    async def after_model_request(self, ctx, *, request_context, response):",
        "        self.add([call.tool_name for call in response.tool_calls])",
        "        return response",
      ],
      "",
      "",
      "async def run(agent, task):",
      "    return await agent.run(",
      "        task,",
      "        usage_limits=UsageLimits(",
      // Left out, it would be 50.
      `            request_limit=${steps ? steps.max : "None"},  # A request is one model call.`,
      toolCalls && `            tool_calls_limit=${toolCalls.max},  # It counts the calls that succeed.`,
      tokens && `            total_tokens_limit=${tokens.max},`,
      cost &&
        `            cost_limit=Decimal("${cost.maxUsd}"),  # It only warns where the model has no known price.`,
      "        ),",
      `        model_settings={"max_tokens": ${policy.maxOutputTokens}},`,
      capabilities.length > 0 && `        capabilities=[${capabilities.join(", ")}],`,
      deadline && `        timeout=${deadline.maxSeconds},`,
      "    )",
    ];
  },
};
