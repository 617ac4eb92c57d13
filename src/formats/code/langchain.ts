import { returnWithin, tally } from "./python.ts";
import { flatten, type CodeTarget } from "./target.ts";

export const langChain: CodeTarget = {
  name: "LangChain and LangGraph",
  language: "python",
  alsoExpresses: [],

  write(policy) {
    const { steps, toolCalls, deadline, retries } = policy;
    // The middleware for one tool puts the tool's name in that of a graph node, where `:` and `|` are refused.
    const counter = tally(policy, { tokens: true });
    const imports = flatten([
      counter && "AgentMiddleware",
      steps && "ModelCallLimitMiddleware",
      retries && "ModelRetryMiddleware",
      toolCalls && "ToolCallLimitMiddleware",
    ]);
    return [
      deadline && "import asyncio",
      "import sys",
      "",
      "from langchain.agents import create_agent",
      imports.length > 0 && [
        "from langchain.agents.middleware import (",
        imports.map((name) => `    ${name},`),
        ")",
      ],
      "",
      "# Make the model with init_chat_model(name, **MODEL_SETTINGS). Its own retries would multiply the policy's.",
      `MODEL_SETTINGS = {"max_tokens": ${policy.maxOutputTokens}, "max_retries": 0}`,
      steps && [
        "",
        "# For a LangGraph graph of your own, in which a step is two nodes: the model and its tools.",
        `GRAPH_CONFIG = {"recursion_limit": ${2 * steps.max}}`,
      ],
      counter && [
        counter,
        "",
        "",
        "class Limits(Tally, AgentMiddleware):",
        "    def after_model(self, state, runtime):",
        '        reply = next(message for message in reversed(state["messages"]) if message.type == "ai")',
        '        tokens = (reply.usage_metadata or {}).get("total_tokens", 0)',
        '        self.add([call["name"] for call in reply.tool_calls], tokens)',
      ],
      "",
      "",
      "async def run(model, tools, task, **agent_options):",
      "    middleware = [",
      steps && `        ModelCallLimitMiddleware(run_limit=${steps.max}, exit_behavior="error"),`,
      toolCalls && `        ToolCallLimitMiddleware(run_limit=${toolCalls.max}, exit_behavior="error"),`,
      retries && `        ModelRetryMiddleware(max_retries=${retries.max}, on_failure="error"),`,
      counter && "        Limits(),",
      "    ]",
      "    agent = create_agent(model, tools, middleware=middleware, **agent_options)",
      "    # The recursion limit counts nodes, those of middleware too, so it is no measure of steps here.",
      '    running = agent.ainvoke({"messages": [("user", task)]}, {"recursion_limit": sys.maxsize})',
      returnWithin(policy),
    ];
  },
};
