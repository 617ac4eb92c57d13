import type { Policy } from "../../engine/policy.ts";
import { ruleFor } from "../../engine/tool-rules.ts";
import { parseJson } from "../../run/json.ts";
import type { ClientRequest } from "./client-request.ts";

/** The fixed names of Pydantic AI, smolagents and Claude's Agent SDK. */
const ANSWER_NAME = /^(final_result(_\w+)?|final_answer|StructuredOutput)$/;
/** LangChain numbers the tool of a schema that has no name. It always requires a call beside it. */
const NUMBERED_NAME = /^(response_format_[\da-f]{4}|extract-\d+)$/;
/** The AI SDK's tool is named `json`, and described in these words. */
const AI_SDK_MARK = '"Respond with a JSON object."';

export const NO_OUTPUT_TOOL =
  'The request requires a tool call, and no tool is known to take the answer. If one does, say so in the policy: "tools": {"NAME": {"answer": true}}.';

/**
 * The tool through which the client takes its answer, if it has one. The client runs whatever tool is forced, so a
 * guess will not do: `TransferFunds` looks just like the name of an answer's class.
 */
export function outputToolOf(
  { demands: { tools, mustCall }, body }: ClientRequest,
  policy: Policy,
): string | undefined {
  const isFrameworks = (name: string) =>
    name === "json" ? JSON.stringify(body.tools).includes(AI_SDK_MARK) : NUMBERED_NAME.test(name);
  const allowed = tools.filter((name) => {
    const { approval, maxCalls } = ruleFor(policy, name) ?? {};
    return !approval && maxCalls !== 0;
  });
  return (
    allowed.find((name) => ruleFor(policy, name)?.answer) ??
    allowed.find((name) => isAnswerTool(name, policy, mustCall !== false && isFrameworks(name)))
  );
}

/** The policy has the last word: a tool that it gives an effect is no answer, whatever its name. */
export function isAnswerTool(name: string, policy: Policy, isMarked = false): boolean {
  const { answer, kind } = ruleFor(policy, name) ?? {};
  return answer ?? (kind !== "send" && kind !== "write" && (isMarked || ANSWER_NAME.test(name)));
}

/** Whether the client would take words of the proxy's own as a reply. */
export function takesPlainText({ demands }: ClientRequest): boolean {
  return (
    !demands.hasSchema && !demands.mustCall && !demands.tools.some((name) => /^final_?result/.test(name))
  );
}

/** A server that is told to use no tool stops looking for calls. A small model writes one all the same, as text. */
export function isCallAsText({ demands }: ClientRequest, text: string): boolean {
  if (demands.hasSchema && parseJson(text) !== undefined) return false;
  const written = text.matchAll(/"name":\s*"([^"]+)",\s*"(?:arguments|parameters)"|<function=([^>]+)>/g);
  return [...written].some(([, name, tagged]) => demands.tools.includes(name ?? tagged ?? ""));
}
