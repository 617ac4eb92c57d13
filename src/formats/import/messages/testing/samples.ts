import { readFileSync } from "node:fs";

export const recording = (name) =>
  JSON.parse(readFileSync(new URL(`recordings/${name}.json`, import.meta.url), "utf8"));
export const user = (content) => ({ role: "user", content });
export const assistant = (content) => ({ role: "assistant", content });
export const chatCalls = (...ids) => ({
  role: "assistant",
  content: null,
  tool_calls: ids.map((id) => ({
    id,
    type: "function",
    function: { name: "tide", arguments: '{"port":"Oban"}' },
  })),
});
export const chatResult = (id, content) => ({ role: "tool", tool_call_id: id, content });
export const callItem = (id) => ({
  type: "function_call",
  id: `fc_${id}`,
  call_id: id,
  name: "tide",
  arguments: "{}",
});
export const outputItem = (id, output) => ({ type: "function_call_output", call_id: id, output });
export const toolUse = (id) => ({ type: "tool_use", id, name: "tide", input: { port: "Oban" } });
export const toolResult = (id, content) => ({ type: "tool_result", tool_use_id: id, content });
export const completion = (message) => ({
  model: "gpt-4o",
  choices: [{ message }],
  usage: { prompt_tokens: 50, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 20 } },
});

const timestamp = "2025-03-01T10:00:00Z";
export const codexLine = (type, payload) => ({ timestamp, type, payload });
export const claudeLine = (uuid, parentUuid, message, more = {}) => ({
  type: message.role,
  sessionId: "s1",
  uuid,
  parentUuid,
  timestamp,
  message,
  ...more,
});
export const geminiHeader = (sessionId, kind = "main") => ({ sessionId, projectHash: "p", kind });
export const geminiUser = (id, text) => ({ id, timestamp, type: "user", content: [{ text }] });
export const geminiCall = (id, output) => ({
  id,
  name: "tide",
  args: { port: "Oban" },
  status: "success",
  result: [{ functionResponse: { id, name: "tide", response: { output } } }],
});
export const geminiReply = (id, ...toolCalls) => ({
  id,
  timestamp,
  type: "gemini",
  content: "",
  model: "gemini-2.5-pro",
  tokens: { input: 50, output: 5, cached: 20, thoughts: 3, tool: 0, total: 58 },
  toolCalls,
});

export const opencodeMessage = (role, parts, info = {}) => ({ info: { role, ...info }, parts });
export const opencodeStep = (state, finish = {}) => [
  { type: "step-start" },
  { type: "tool", callID: "a", tool: "tide", state: { status: "completed", input: {}, ...state } },
  {
    type: "step-finish",
    cost: 0.01,
    tokens: { input: 30, output: 5, reasoning: 3, cache: { read: 20, write: 0 } },
    ...finish,
  },
];

export const inspectCall = (id) => ({
  ...assistant(""),
  tool_calls: [{ id, function: "tide", arguments: { port: "Oban" }, type: "function" }],
});
export const inspectModel = (message, more = {}) => ({
  event: "model",
  timestamp,
  model: "openai/gpt-4o",
  input: [user("When is high tide?")],
  output: {
    choices: [{ message }],
    usage: { input_tokens: 30, input_tokens_cache_read: 20, output_tokens: 5, total_tokens: 55 },
  },
  ...more,
});
export const inspectTool = (id, more) => ({ event: "tool", id, function: "tide", result: "14:05", ...more });
export const inspectSample = (events, more = {}) => ({
  id: 1,
  epoch: 1,
  target: "",
  messages: [],
  events,
  ...more,
});
export const INSPECT_HEADER = { version: 2, eval: { task: "tides", model: "openai/gpt-4o" } };

const question = user("When is high tide?");
const chat = [question, chatCalls("a"), chatResult("a", "14:05"), assistant("At 14:05.")];
const items = [question, callItem("a"), outputItem("a", "14:05"), assistant("At 14:05.")];
const tokens = { input_tokens: 50, output_tokens: 5 };

export const MESSAGE_SAMPLES = {
  "mini-swe-agent": [
    {
      trajectory_format: "mini-swe-agent-1",
      info: { model_stats: { instance_cost: 0.02 } },
      messages: [question, assistant("```bash\ncat tides\n```"), user("<returncode>0</returncode>\n14:05")],
    },
  ],
  "SWE-agent": [
    {
      trajectory: [{ thought: "Read the table.", action: "open tides\n", observation: "14:05" }],
      history: [
        { role: "system", content: "Be brief." },
        { ...user("A demonstration"), is_demo: true },
        question,
      ],
      info: { model_stats: { tokens_sent: 50, tokens_received: 5, instance_cost: 0.02 } },
    },
  ],
  "tau-bench": [{ task_id: 4, trial: 0, reward: 1, info: {}, traj: chat }],
  "Codex rollout": [
    codexLine("session_meta", { id: "r1" }),
    codexLine("turn_context", { model: "gpt-5" }),
    ...items.map((item) => codexLine("response_item", item)),
    codexLine("event_msg", {
      type: "token_count",
      info: { total_token_usage: tokens, last_token_usage: tokens },
    }),
  ],
  "Claude Code": [
    claudeLine("1", null, question),
    claudeLine("2", "1", {
      ...assistant([toolUse("a")]),
      id: "m1",
      model: "claude-sonnet-4-5",
      usage: tokens,
    }),
    claudeLine("3", "2", user([toolResult("a", "14:05")])),
  ],
  "Gemini CLI": [
    geminiHeader("s1"),
    geminiUser("u", "When is high tide?"),
    geminiReply("r"),
    { $set: { lastUpdated: timestamp } },
    geminiReply("r", geminiCall("a", "14:05")),
    { $patch: { removeIds: ["u"] } },
  ],
  opencode: [
    {
      info: { id: "s1" },
      messages: [
        opencodeMessage("user", [{ type: "text", text: "When is high tide?" }]),
        opencodeMessage("assistant", opencodeStep({ output: "14:05" }), { modelID: "gpt-4o" }),
      ],
    },
  ],
  Inspect: [
    { ...INSPECT_HEADER, samples: [inspectSample([inspectModel(inspectCall("a")), inspectTool("a")])] },
  ],
  "Requests with responses": [
    { request: { messages: chat.slice(0, 1) }, response: completion(chat[1]) },
    { request: { messages: chat.slice(0, 3) }, response: completion(chat[3]) },
  ],
  "OpenAI Responses": [{ model: "gpt-5", input: items }],
  "Anthropic Messages": [
    {
      system: "Be brief.",
      messages: [question, assistant([toolUse("a")]), user([toolResult("a", "14:05")])],
    },
  ],
  "OpenAI Chat Completions": [{ model: "gpt-4o", messages: chat }],
  "Message lines": chat,
};
