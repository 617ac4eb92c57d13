import { describe, expect, it } from "vitest";
import { importFiles, lines } from "../testing/files.ts";
import { recording } from "./testing/samples.ts";

const [langChain, pydantic, strands] = ["langchain", "pydantic-ai", "strands"].map(recording);
const created_at = "2026-03-01T10:00:00+00:00";

async function workIn(files) {
  const { runs, problems } = await importFiles(files);
  const isWork = ({ type }) => /^(model|tool)-/.test(type);
  return { problems, runs: runs.map(({ events }) => events.filter(isWork)) };
}

it.each([
  ["a LangGraph thread", { thread_id: "t", values: { messages: langChain } }, langChain],
  ["a LangGraph checkpoint", { v: 4, id: "c", channel_values: { messages: langChain } }, langChain],
  ["a Pydantic AI result", { output: "At 14:05.", _state: { message_history: pydantic } }, pydantic],
  ["a Strands snapshot", { scope: "agent", schema_version: "1.0", data: { messages: strands } }, strands],
])("reads %s as its messages", async (_, record, messages) => {
  expect(await workIn({ file: lines([record]) })).toEqual(await workIn({ file: lines([messages]) }));
});

describe("LangGraph's stream of updates", () => {
  it("is one run", async () => {
    const updates = langChain
      .filter(({ type }) => type === "ai" || type === "tool")
      .flatMap((message) => [{ "Limit.before_model": null }, { [message.type]: { messages: [message] } }]);
    expect(await workIn({ file: lines(updates) })).toEqual(await workIn({ file: lines([langChain]) }));
  });

  it("is not taken for whole runs in an unknown wrapper", async () => {
    const wrapped = { output: { messages: langChain } };
    expect(await workIn({ file: lines([wrapped, wrapped]) })).toEqual({
      runs: [],
      problems: [expect.stringContaining("no known trace format")],
    });
  });
});

describe("a Strands session folder", () => {
  /** In the order of a listing, where 10 comes before 2. */
  function folderOf(agent, messages) {
    const saved = messages.map((message, n) => [
      `session_s1/agents/agent_${agent}/messages/message_${n}.json`,
      JSON.stringify({ message, message_id: n, redact_message: null, created_at }),
    ]);
    return {
      "session_s1/session.json": JSON.stringify({ session_id: "s1", session_type: "AGENT", created_at }),
      [`session_s1/agents/agent_${agent}/agent.json`]: JSON.stringify({
        conversation_manager_state: {},
        created_at,
      }),
      ...Object.fromEntries(saved.toSorted(([a], [b]) => (a < b ? -1 : 1))),
    };
  }

  it("is a run for each agent, in the order of its messages", async () => {
    const long = [...strands, ...strands, ...strands];
    const files = { ...folderOf("harbour", long), ...folderOf("pilot", strands) };
    expect(await workIn(files)).toEqual(await workIn({ file: lines([long]), other: lines([strands]) }));
    expect((await importFiles(files)).runs.map(({ source }) => source.id)).toEqual([
      "s1/harbour",
      "s1/pilot",
    ]);
  });

  it("is refused where a message is missing", async () => {
    const files = folderOf("harbour", strands);
    delete files["session_s1/agents/agent_harbour/messages/message_1.json"];
    expect(await workIn(files)).toEqual({
      runs: [],
      problems: ["Strands' message 1 is missing. Open the session's whole folder."],
    });
  });
});
