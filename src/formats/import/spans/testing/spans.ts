/** Builders for spans as a flat Python dump writes them. Times are milliseconds after `EPOCH_MS`. */
import { readRecords } from "../../testing/read.ts";
import { SPAN_FORMATS } from "../formats.ts";

export const EPOCH_MS = Date.UTC(2026, 0, 1);

export function span(id, [startMs, endMs], attributes = {}, rest = {}) {
  const [start_time, end_time] = [startMs, endMs].map((ms) => (EPOCH_MS + ms) * 1e6);
  return { trace_id: "t1", span_id: id, name: id, start_time, end_time, attributes, ...rest };
}

export const under = (parent) => ({ parent_span_id: parent });

export const chat = (prompt?, reply?, more = {}) => ({
  "gen_ai.operation.name": "chat",
  ...(prompt && { "gen_ai.input.messages": JSON.stringify(prompt) }),
  ...(reply && { "gen_ai.output.messages": JSON.stringify([{ role: "assistant", parts: reply }]) }),
  ...more,
});

export const tool = (name, { id, args, result } = {}) => ({
  "gen_ai.operation.name": "execute_tool",
  "gen_ai.tool.name": name,
  ...(id && { "gen_ai.tool.call.id": id }),
  ...(args && { "gen_ai.tool.call.arguments": JSON.stringify(args) }),
  ...(result && { "gen_ai.tool.call.result": result }),
});

export const agent = (name) => ({ "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name });
export const user = (content) => ({ role: "user", parts: [{ type: "text", content }] });
export const request = (id, name, args = {}) => ({ type: "tool_call", id, name, arguments: args });
export const response = (id, text) => ({
  role: "tool",
  parts: [{ type: "tool_call_response", id, response: text }],
});

/** The runs in these records, read by the format that recognises the first. */
export function runsOf(records) {
  return readRecords(
    SPAN_FORMATS.find((format) => format.recognises(records[0])),
    records,
  );
}

export const movesOf = (records) => runsOf(records)[0].moves;
export const callsOf = (records) => movesOf(records).flatMap((move) => move.calls ?? []);
export const repliesOf = (records) => movesOf(records).flatMap((move) => move.reply ?? []);
