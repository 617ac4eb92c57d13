/** Whether a run's prompts, arguments and results were recorded, and how to record them next time. */
import { hasContent } from "../engine/observation.ts";
import { eventsOf } from "../run/events.ts";
import { isOutsideRun, type Run, type RunSource } from "../run/run.ts";
import type { Recording } from "./recording.ts";

const SWITCHES = {
  OpenTelemetry:
    "Set OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT to SPAN_ONLY (true in older instrumentations), or switch on your framework's own setting for content.",
  OpenInference:
    "Unset OPENINFERENCE_HIDE_INPUTS and OPENINFERENCE_HIDE_OUTPUTS, and switch on your framework's own setting for content, if it has one.",
  OpenLLMetry: "Set TRACELOOP_TRACE_CONTENT=true.",
  "AI SDK": "Set recordInputs and recordOutputs to true in the AI SDK's telemetry settings.",
  "Google ADK":
    "Set OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY and ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS=true.",
  "Pydantic AI": "Set include_content=True in Pydantic AI's InstrumentationSettings.",
  "OpenAI Agents": "Set trace_include_sensitive_data=True in the RunConfig.",
  Langfuse:
    "Set LANGFUSE_OBSERVE_DECORATOR_IO_CAPTURE_ENABLED=true, and remove capture_input=False, capture_output=False and any mask.",
  LangSmith: "Unset LANGSMITH_HIDE_INPUTS and LANGSMITH_HIDE_OUTPUTS.",
  "Model client": "Each model call is a trace of its own here. Run the agent's whole loop inside one span.",
};

/** A library that writes traces, and has a switch for their content. */
export type TracingLibrary = keyof typeof SWITCHES;

/** Whether the run lacks the arguments or results needed to detect repeats. If so, finding none proves nothing. */
export function lacksContent(run: Pick<Run, "origin" | "status" | "events">, recording: Recording): boolean {
  const isTooEarly = run.status === "open" && !run.events.some(({ type }) => type === "tool-returned");
  if (!isOutsideRun(run) || isTooEarly) return false;
  if (run.events.some(({ type }) => type === "tool-requested"))
    return !hasContent(recording.moments.map(({ seen }) => seen));
  // Replies with nothing in them may have asked for any number of calls.
  const replies = eventsOf(run.events, "model-replied");
  return replies.length > 0 && replies.every(({ text, facts }) => text === "" && !facts);
}

/** What to do about a run that lacks content. Where the spans name no recorder, the format's name may. */
export function captureAdviceFor(source: RunSource | undefined): string {
  const name = source?.recorder ?? source?.format ?? "";
  const known = Object.entries(SWITCHES).find(([recorder]) => name.startsWith(recorder));
  return known?.[1] ?? "Record each tool call with its arguments and its result.";
}

export function missingContentSentence(source: RunSource | undefined): string {
  return `Content is missing from this run, so how often it repeats itself is unknown. ${captureAdviceFor(source)}`;
}
