import { describe, expect, test } from "vitest";
import { exported } from "../export/testing/runs.ts";
import { agent, chat, request, response, span, tool, under, user } from "./spans/testing/spans.ts";
import { importFiles, lines, SEARCH, trajectory } from "./testing/files.ts";

async function runOf(content) {
  const { runs, problems } = await importFiles({
    file: typeof content === "string" ? content : lines(content),
  });
  expect([runs.length, problems]).toEqual([1, []]);
  return runs[0];
}
const eventsIn = async (content, type) =>
  (await runOf(content)).events.filter((event) => event.type === type);
const depthsIn = async (content) =>
  (await eventsIn(content, "tool-requested")).map(({ depth }) => depth ?? 0);

/** Calls as their numbers and compactions as "c", in order. */
async function storyOf(content) {
  const { events } = await runOf(content);
  return events.map(({ type, call }) => ({ "tool-requested": call, compacted: "c" })[type] ?? "").join("");
}

/** Each export as it is, and as another tool reads it: without Loopscope's additions. */
async function exportsOf(content) {
  const runs = [await runOf(content)];
  return [exported("atif", runs), exported("otlp", runs)].flatMap((text) => [
    text,
    text.replace(/"loopscope(?=\.|":)/g, '"other'),
  ]);
}

const task = { role: "user", content: "Find the tide." };
const asks = (id, input = {}) => ({
  role: "assistant",
  content: [{ type: "tool_use", id, name: "look", input }],
});
const gives = (id, more) => ({
  role: "user",
  content: [{ type: "tool_result", tool_use_id: id, content: "High.", ...more }],
});
const line = (message, more) => ({ type: message.role, message, ...more });
const item = (id) => ({ type: "function_call", call_id: id, name: "look", arguments: "{}" });

describe("a compaction", () => {
  const managed = (boundary) => {
    const file = trajectory("a", [SEARCH, SEARCH]);
    file.steps.splice(2, 0, {
      source: "system",
      message: "So far",
      extra: { context_management: { boundary } },
    });
    return [file];
  };
  const summary = { role: "user", content: "Here is a summary of the conversation to date: tides" };
  const exchange = (messages, id) => ({ request: { messages }, response: asks(id) });
  const turn = (id) => [{ role: "assistant", parts: [request(id, "look")] }, response(id, "High.")];
  const prompts = (...all) =>
    all.map((ids, n) =>
      span(
        `m${n}`,
        [n * 10, n * 10 + 5],
        chat([user("Tide?"), ...ids.flatMap(turn)], [request(`c${n}`, "look")]),
      ),
    );

  test.each([
    ["ATIF", managed("replace"), "1c2"],
    ["ATIF that only appends", managed("append"), "12"],
    [
      "Claude Code",
      [
        line(asks("a")),
        { type: "system", subtype: "compact_boundary" },
        line(task, { isCompactSummary: true }),
        line(asks("b")),
      ],
      "1c2",
    ],
    [
      "Anthropic",
      [
        [
          task,
          asks("a"),
          gives("a"),
          { role: "assistant", content: [{ type: "compaction", content: "So far" }, ...asks("b").content] },
        ],
      ],
      "1c2",
    ],
    ["Responses", [[task, item("a"), { type: "compaction", encrypted_content: "x" }, item("b")]], "1c2"],
    ["a request log with a summary", [exchange([task], "a"), exchange([summary], "b")], "1c2"],
    [
      "a request log with a window",
      [
        exchange([task], "a"),
        exchange([task, asks("a"), gives("a")], "b"),
        exchange([task, asks("b"), gives("b")], "c"),
      ],
      "12c3",
    ],
    ["spans with a window", prompts([], ["c0"], ["c1"]), "12c3"],
    ["spans that keep everything", prompts([], ["c0"], ["c0", "c1"]), "123"],
  ])("in %s", async (_, records, story) => {
    expect(await storyOf(records)).toBe(story);
  });

  test("survives the exports", async () => {
    for (const text of await exportsOf(managed("replace"))) expect(await storyOf(text)).toBe("1c2");
  });
});

describe("depth", () => {
  function nested(depth) {
    const file = trajectory("a", [SEARCH], { trajectory_id: `t${depth}` });
    if (depth === 3) return file;
    file.steps[1].observation.results[0].subagent_trajectory_ref = [{ trajectory_id: `t${depth + 1}` }];
    return { ...file, subagent_trajectories: [nested(depth + 1)] };
  }

  test("is read from ATIF and survives the exports", async () => {
    for (const text of [[nested(0)], ...(await exportsOf([nested(0)]))])
      expect(await depthsIn(text)).toEqual([0, 1, 2, 3]);
  });

  test("is read from Claude Code, by a call's id or its prompt", async () => {
    const side = { isSidechain: true, agentId: "x" };
    const records = [
      line(asks("a")),
      line(asks("b", { prompt: task.content }), { parent_tool_use_id: "a" }),
      line(task, side),
      line(asks("c"), side),
    ];
    expect(await depthsIn(records)).toEqual([0, 1, 2]);
  });

  test("is read from the clock where agents are logged side by side", async () => {
    const records = [0, 1, 2].flatMap((n) => [
      span(`a${n}`, [n * 10, 100 - n * 10], agent(`a${n}`)),
      span(`t${n}`, [n * 10 + 1, 99 - n * 10], tool("ask"), under(`a${n}`)),
    ]);
    expect(await depthsIn(records)).toEqual([0, 1, 2]);
  });
});

test("only a command that a person queued is a person's message", async () => {
  const queued = (commandMode) => ({
    uuid: commandMode,
    parentUuid: null,
    attachment: { type: "queued_command", prompt: "Also the wind.", commandMode },
  });
  const said = await eventsIn(
    [queued("prompt"), queued("task-notification"), { type: "assistant", message: { content: "Calm." } }],
    "user-said",
  );
  expect(said.map(({ injected }) => injected)).toEqual([false, true]);
});

test("success is declared by a false error flag, and exports declare no more", async () => {
  const records = [
    [task, asks("a"), gives("a", { is_error: false }), asks("b"), gives("b", { status: "success" })],
  ];
  for (const text of [records, ...(await exportsOf(records)).slice(0, 3)])
    expect((await eventsIn(text, "tool-returned")).map((one) => one.isDeclaredOk)).toEqual([true, undefined]);
});

test("annotations settle only whether a tool is read-only", async () => {
  const tools = Object.entries({ frob: true, get_token: false, send_email: false, other: undefined }).map(
    ([name, readOnlyHint]) => ({ name, annotations: { readOnlyHint } }),
  );
  const [leg] = await eventsIn([{ tools, messages: [task, asks("a")] }], "leg-started");
  expect(leg.tools.map(({ name, kind }) => [name, kind])).toEqual([
    ["frob", "read"],
    ["get_token", "auto"],
  ]);
});

test("an error in the user's role is the failed result of its call", async () => {
  const content = "Error:\nNo file\nNow let's retry: take care not to repeat previous errors!\n";
  const records = [[task, asks("a"), { role: "user", content }]];
  expect(await eventsIn(records, "tool-returned")).toMatchObject([{ status: "error", text: content }]);
  expect(await eventsIn(records, "user-said")).toHaveLength(1);
});

test("long ids keep their digits in arguments and results, also through the exports", async () => {
  const id = "9007199254740993";
  const file = lines([
    trajectory("a", [
      ["get", { id: 77 }, { id: 77 }],
      ["get", '{"id":77}', "ok"],
    ]),
  ]).replaceAll("77", id);
  for (const text of [file, ...(await exportsOf(file))]) {
    expect((await eventsIn(text, "tool-requested")).map(({ args }) => args)).toEqual([{ id }, { id }]);
    expect((await eventsIn(text, "tool-returned"))[0].text).toContain(id);
  }
});

test("a Langfuse tool is named by its attributes where it has them", async () => {
  const metadata = { attributes: { "gen_ai.tool.name": "look" } };
  const records = [{ traceId: "t", id: "a", type: "TOOL", name: "running tool: look", metadata }];
  expect(await eventsIn(records, "tool-requested")).toMatchObject([{ tool: "look" }]);
});
