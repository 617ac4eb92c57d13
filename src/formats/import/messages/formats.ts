import type { Format } from "../format.ts";
import { ADK } from "./adk.ts";
import { AI_SDK_STEPS } from "./ai-sdk-steps.ts";
import { CLAUDE_CODE } from "./claude-code.ts";
import { CODEX } from "./codex.ts";
import { EXCHANGES } from "./exchanges.ts";
import { GEMINI_CLI } from "./gemini-cli.ts";
import { INSPECT } from "./inspect.ts";
import { MESSAGE_LINES } from "./message-lines.ts";
import { MINI_SWE_AGENT } from "./mini-swe-agent.ts";
import { OPENCODE } from "./opencode.ts";
import { PYDANTIC_AI } from "./pydantic-ai.ts";
import {
  AI_SDK_MESSAGES,
  ANTHROPIC_MESSAGES,
  BEDROCK_CONVERSE,
  CHAT_COMPLETIONS,
  GEMINI,
  LANGCHAIN,
  RESPONSES,
} from "./request.ts";
import { SMOLAGENTS } from "./smolagents.ts";
import { STRANDS_SESSION } from "./strands-session.ts";
import { SWE_AGENT } from "./swe-agent.ts";
import { TAU_BENCH } from "./tau-bench.ts";

export const MESSAGE_FORMATS: Format[] = [
  MINI_SWE_AGENT,
  SWE_AGENT,
  TAU_BENCH,
  CODEX,
  CLAUDE_CODE,
  GEMINI_CLI,
  OPENCODE,
  INSPECT,
  EXCHANGES,
  RESPONSES,
  ANTHROPIC_MESSAGES,
  CHAT_COMPLETIONS,
  MESSAGE_LINES,
  AI_SDK_MESSAGES,
  AI_SDK_STEPS,
  ADK,
  GEMINI,
  LANGCHAIN,
  PYDANTIC_AI,
  SMOLAGENTS,
  BEDROCK_CONVERSE,
  STRANDS_SESSION,
];
