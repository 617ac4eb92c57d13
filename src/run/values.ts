/** The values that events are made of. */
import * as z from "zod";
import type { Json } from "./json.ts";

/** The commonest kinds come first: in `z.json()` each object fails five other tests, which slows a long run's opening. */
export const json: z.ZodType<Json> = z.lazy(() =>
  z.union([z.string(), jsonObject, z.number(), z.array(json), z.boolean(), z.null()]),
);
export const jsonObject = z.record(z.string(), json);
export const count = z.int().nonnegative();
/** `null` is an unknown cost, which is never shown or summed as $0. */
export const costUsd = z.number().nonnegative().nullable();

export const toolKind = z.enum(["read", "poll", "write", "send", "auto"]);
export type ToolKind = z.infer<typeof toolKind>;

export const toolSpec = z.object({
  name: z.string(),
  description: z.string(),
  /** A JSON Schema. */
  parameters: jsonObject,
  kind: toolKind,
  /** The phases that allow the tool, each with the prefixes of the resources that it may touch then. */
  allowedIn: z.record(z.string(), z.array(z.string())).optional(),
  /** The argument that names the resource. */
  resourceArg: z.string().optional(),
});
export type ToolSpec = z.infer<typeof toolSpec>;

/** Arguments that were not JSON are kept as the text that the model wrote. `null` ones were not recorded. */
export const toolCall = z.object({
  id: z.string(),
  tool: z.string(),
  /** In OpenAI's Responses, tools of one name in different namespaces are different tools. */
  namespace: z.string().optional(),
  args: json,
});
export type ToolCall = z.infer<typeof toolCall>;

/** The call alone, without what is kept beside it. */
export function toolCallOf({ id, tool, namespace, args }: ToolCall): ToolCall {
  return namespace === undefined ? { id, tool, args } : { id, tool, namespace, args };
}

/** A provider's call ids are random. A shorter one, such as "call_1", may be counted in every conversation alike. */
export function isUniqueCallId(id: string): boolean {
  return id.length >= 16;
}

/** Such as `slack.send_message`. A policy's rules and a tool's kind go by the name alone. */
export function fullNameOf({ tool, namespace }: Pick<ToolCall, "tool" | "namespace">): string {
  return namespace === undefined ? tool : `${namespace}.${tool}`;
}

/** A reply in its provider's own parts, with the reasoning and signatures that must go back to that model unchanged. */
export const nativeReply = z.object({
  model: z.string(),
  parts: z.array(jsonObject),
  /** A digest of the prompt, for a model that signs its thinking together with it. See `bound-thinking.ts`. */
  boundTo: z.string().optional(),
});
export type NativeReply = z.infer<typeof nativeReply>;

export const message = z.discriminatedUnion("role", [
  z.object({ role: z.literal("user"), text: z.string() }),
  z.object({
    role: z.literal("assistant"),
    text: z.string(),
    calls: z.array(toolCall),
    native: nativeReply.optional(),
  }),
  z.object({
    role: z.literal("tool"),
    id: z.string(),
    tool: z.string(),
    text: z.string(),
    failed: z.boolean(),
  }),
]);
export type Message = z.infer<typeof message>;

/** `inputTokens` includes cached tokens, and `outputTokens` includes reasoning. */
export const usage = z.object({
  inputTokens: count,
  outputTokens: count,
  cacheReadTokens: count.optional(),
  cacheWriteTokens: count.optional(),
  /** The part of `cacheWriteTokens` that is cached for an hour, which costs more. */
  cacheWrite1hTokens: count.optional(),
  reasoningTokens: count.optional(),
});
export type Usage = z.infer<typeof usage>;

/** What one model call may use, or did use. Only an imported call can have no usage. */
export const charge = z.object({ usage: usage.nullable(), costUsd });
export type Charge = z.infer<typeof charge>;
export type Reservation = Charge & { usage: Usage };

export const effort = z.enum(["low", "medium", "high"]);

/** How a model is asked to write. Each setting is absent where the user left it to the provider. */
export const sampling = z.object({ temperature: z.number().optional(), effort: effort.optional() });
export type Sampling = z.infer<typeof sampling>;

export const modelInfo = z.object({
  name: z.string(),
  simulated: z.boolean(),
  /** How tools reach the model: through its own tool calling, or as schema-constrained JSON. */
  protocol: z.enum(["native", "json"]),
  contextWindowTokens: count.nullable(),
  /** Whether its calls cost real money. */
  billed: z.boolean(),
  /** Where its costs come from, in words. */
  priceBasis: z.string(),
  ...sampling.shape,
});
export type ModelInfo = z.infer<typeof modelInfo>;

/** Why the model is called. `answer` follows a reflection that said it was ready. */
export const purpose = z.enum(["step", "reflection", "answer", "forced-answer"]);
export type Purpose = z.infer<typeof purpose>;

export const checkResult = z.object({ passed: z.boolean(), why: z.string() });
export type CheckResult = z.infer<typeof checkResult>;

/** A task's own measure of progress, such as relevant sources or failing tests. */
export const measure = z.object({ name: z.string(), value: z.number(), better: z.enum(["higher", "lower"]) });
export type Measure = z.infer<typeof measure>;

export const stopReason = z.enum([
  "completed",
  "no_progress",
  "budget_exceeded",
  "blocked",
  "failed",
  "cancelled",
]);
export type StopReason = z.infer<typeof stopReason>;

export const continuation = z.discriminatedUnion("how", [
  z.object({ how: z.literal("fork") }),
  z.object({
    how: z.literal("resume"),
    /** Why the parent ended. */
    reason: stopReason,
    guard: z.string().nullable(),
    /** A person lets the call that was blocked be made once. */
    isApproved: z.boolean().optional(),
  }),
]);
export type Continuation = z.infer<typeof continuation>;

export const evidence = z.object({
  /** The numbers of the tool calls involved. */
  calls: z.array(count),
  measured: z.number().nullable(),
  limit: z.number().nullable(),
  sentence: z.string(),
  /** It rests on a guess, which the sentence names. */
  isGuess: z.boolean().optional(),
});
export type Evidence = z.infer<typeof evidence>;

export const verdict = z.object({
  guard: z.string(),
  /** `reject` turns down an answer, and `ask` asks for one. */
  action: z.enum(["mark", "warn", "refuse", "reject", "ask", "stop"]),
  /** Present on a stop. */
  reason: stopReason.optional(),
  /** The last tool call that the guards had seen, or 0. */
  toolCall: count,
  evidence,
  /** What the model is told. */
  told: z.string().optional(),
  /** The run was only observed: nothing was refused, stopped or told, and the run went on. */
  isObserved: z.boolean().optional(),
});
export type GuardVerdict = z.infer<typeof verdict>;

export const answer = z.object({
  kind: z.enum(["final", "partial", "none"]),
  text: z.string().nullable(),
  /** Whether the task's check vouched for it. */
  checked: z.boolean(),
});
export type Answer = z.infer<typeof answer>;
export const NO_ANSWER: Answer = { kind: "none", text: null, checked: false };

/** What remains of each budget; `null` where there is no limit, or the cost is unknown. */
export const budgetLeft = z.object({
  steps: z.number().nullable(),
  tokens: z.number().nullable(),
  costUsd: z.number().nullable(),
  ms: z.number().nullable(),
});
export type BudgetLeft = z.infer<typeof budgetLeft>;
