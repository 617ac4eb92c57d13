import { expect, it } from "vitest";
import { addNotes, placeFor } from "../notes.ts";
import { ANTHROPIC } from "./anthropic.ts";
import { NO_REPAIRS } from "./responses-repairs.ts";
import { repairedThread, withThreadRewrite } from "./thread-repairs.ts";

const CALL = { type: "tool_use", id: "t1", name: "search", input: {} };
const afterCall = (call, content) => ({
  tools: [{ name: "search" }],
  messages: [
    { role: "user", content: "Tides?" },
    { role: "assistant", content: [call] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "t1", content }] },
  ],
});

it.each(["tool_reference", "search_result"])(
  "puts a note after a result that holds a %s, and not in it",
  (type) => {
    const request = afterCall(CALL, [{ type }]);
    const slots = ANTHROPIC.slotsOf(request);
    addNotes(slots, [{ ...placeFor(slots, "t1"), text: "Note" }]);
    expect(request.messages[2].content).toEqual([
      { type: "tool_result", tool_use_id: "t1", content: [{ type }] },
      { type: "text", text: "Note" },
    ]);
  },
);

it("has no place for a note on a result that a script reads", () => {
  const slotsFor = (type) => ANTHROPIC.slotsOf(afterCall({ ...CALL, caller: { type } }, "[1]"));
  expect([
    placeFor(slotsFor("code_execution_20250825"), "t1"),
    placeFor(slotsFor("direct"), "t1")?.id,
  ]).toEqual([undefined, "t1"]);
});

it("first asks for a forced answer with the cache whole, and keeps a closing system message last", () => {
  const request = afterCall(CALL, "14:05");
  request.messages.push({ role: "system", content: "Mind the date." });
  const forced = ANTHROPIC.withInstruction(request, "Answer.", ANTHROPIC.waysToForbidTools[0]);
  expect(forced.messages.map(({ role }) => role)).toEqual(["user", "assistant", "user", "system"]);
  expect([forced.messages[2].content.at(-1).text, "tool_choice" in forced]).toEqual(["Answer.", false]);
});

it("continues a thread from the latest reply, in its own call and in the client's next", () => {
  const asked = { thread: { type: "continue", previous_message_id: "m1" }, messages: [] };
  const request = ANTHROPIC.withRefusals(asked, { id: "m2", content: [CALL] }, [
    { block: CALL, text: "Not run." },
  ]);
  expect(request).toEqual({
    thread: { type: "continue", previous_message_id: "m2" },
    messages: [{ role: "user", content: [{ type: "tool_result", tool_use_id: "t1", content: "Not run." }] }],
  });
  const repairs = withThreadRewrite(NO_REPAIRS, {
    request,
    stored: { id: "m3" },
    refusals: [],
    shown: { id: "m2" },
  });
  expect(repairedThread(request, repairs).thread.previous_message_id).toBe("m3");
});

it("keeps the container in a stream that is rewritten", () => {
  const assembly = ANTHROPIC.assemble();
  assembly.add({ type: "message_start", message: { id: "m1" } });
  assembly.add({ type: "message_delta", delta: { stop_reason: "tool_use", container: { id: "c1" } } });
  expect(assembly.framesFor(ANTHROPIC.withBlocks(ANTHROPIC.emptyReply("claude"), []))).toContain(
    '"container":{"id":"c1"}',
  );
});
