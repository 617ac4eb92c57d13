import { expect, it } from "vitest";
import { readRecords } from "../testing/read.ts";
import { GEMINI_CLI } from "./gemini-cli.ts";
import { geminiCall, geminiHeader, geminiReply, geminiUser } from "./testing/samples.ts";

const movesOf = (...lines) => readRecords(GEMINI_CLI, [geminiHeader("s"), ...lines])[0].moves;
const outline = (...lines) =>
  movesOf(...lines).map((move) => move.calls?.[0]?.result?.text ?? move.text ?? move.type);
const [ask, work] = [geminiUser("u", "Tide?"), geminiReply("r", geminiCall("a", "14:05"))];
const standIn = (id, part) => ({ id, type: "gemini", content: [part] });

it("counts a rewritten reply once, with its thoughts as output", () => {
  expect(movesOf(geminiReply("r"), work)).toMatchObject([
    {
      calls: [{ tool: "tide" }],
      reply: { usage: { inputTokens: 50, outputTokens: 8, cacheReadTokens: 20 } },
    },
  ]);
});

it.each([
  ["document", { ...geminiHeader("s"), messages: [ask, work] }],
  ["list", [geminiHeader("s"), ask, work]],
])("reads one %s as it does lines", (_, record) => {
  const [{ moves }] = readRecords(GEMINI_CLI, [record]);
  expect(moves).toEqual(movesOf(ask, work));
});

it("keeps what was rewound, and marks that the model lost it", () => {
  expect(outline(ask, work, { $rewindTo: "u" }, geminiUser("v", "Wind?"))).toEqual([
    "Tide?",
    "14:05",
    "compaction",
    "Wind?",
  ]);
});

const copies = [
  geminiUser("s", "A summary."),
  standIn("t", { text: "Got it." }),
  geminiUser("u2", "Tide?"),
  standIn("r2", { functionCall: { id: "a", name: "tide" } }),
];

it.each([
  ["$patch", [...copies, { $patch: { removeIds: ["u", "r"] } }]],
  ["$set", [{ $set: { messages: copies } }]],
])("does not count the copies of a compaction by %s", (_, lines) => {
  expect(outline(ask, work, ...lines)).toEqual(["Tide?", "14:05", "compaction"]);
});

it("keeps a result that is masked later", () => {
  expect(outline(work, { $set: { messages: [geminiReply("r", geminiCall("a", "[masked]"))] } })).toEqual([
    "14:05",
  ]);
});

it("gives each call its own result and status", () => {
  const [a, b] = [geminiCall("a", "14:05"), geminiCall("b", "No port")];
  const result = [...a.result, ...b.result];
  const [{ calls }] = movesOf(geminiReply("r", { ...a, result }, { ...b, result, status: "error" }));
  expect(calls).toMatchObject([
    { result: { text: "14:05", failed: false } },
    { result: { text: "No port", failed: true } },
  ]);
});

it("takes a result from the next message where the call has none", () => {
  const { result, ...call } = geminiCall("a", "14:05");
  expect(outline(geminiReply("r", call), { id: "v", type: "user", content: result })).toEqual(["14:05"]);
});
