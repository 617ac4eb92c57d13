import { expect, it } from "vitest";
import { knownTotalsOf } from "../../run/totals.ts";
import {
  assistant,
  chatCalls,
  chatResult,
  recording,
  toolResult,
  toolUse,
  user,
} from "./messages/testing/samples.ts";
import { importFiles, lines } from "./testing/files.ts";

const question = user("When is high tide?");
const step = (id) => [chatCalls(id), chatResult(id, "14:05")];
const chat = (name) => [question, ...step(`${name}1`), ...step(`${name}2`), assistant("At 14:05.")];
const startsOf = (messages, more) =>
  messages.map((_, last) => ({ messages: messages.slice(0, last + 1), ...more }));

/** The model calls and the tool calls of each run. */
async function callsIn(records) {
  const { runs, problems } = await importFiles({ log: lines(records) }, { pieceBytes: 5000 });
  expect(problems).toEqual([]);
  return runs.map((run) => knownTotalsOf(run)).map(({ modelCalls, toolCalls }) => [modelCalls, toolCalls]);
}

it.each([
  ["requests", startsOf(chat("a"))],
  ["requests, of which one was sent twice", [1, 3, 3, 5, 6].map((end) => chat("a").slice(0, end))],
  ["a thread's history, newest first", startsOf(chat("a"), { id: "t" }).reverse()],
])("reads a log of %s as one run", async (_, records) => {
  expect(await callsIn(records)).toEqual([[3, 2]]);
});

it("follows a conversation whose dialect shows only at its first call", async () => {
  const messages = [question, assistant([toolUse("a")]), user([toolResult("a", "14:05")])];
  expect(await callsIn(startsOf(messages))).toEqual([[1, 1]]);
});

it("reads LangGraph's stream of values, where parallel calls return one at a time", async () => {
  expect(await callsIn(startsOf(recording("langchain")))).toEqual([[2, 3]]);
});

it("reads a conversation that is saved after each turn", async () => {
  expect(await callsIn([chat("a"), [...chat("a"), ...chat("b")]])).toEqual([[6, 4]]);
});

it("untangles conversations with one task that are logged in turn", async () => {
  const [one, other] = [startsOf(chat("a")), startsOf(chat("b"))];
  expect(await callsIn(one.flatMap((record, place) => [record, other[place]]))).toEqual([
    [3, 2],
    [3, 2],
  ]);
});

it("lists conversations in the order that they began", async () => {
  const [one, other] = [startsOf(chat("a")), startsOf(chat("b"))];
  expect(await callsIn([...one.slice(0, 3), ...other.slice(0, 3), ...one.slice(3)])).toEqual([
    [3, 2],
    [1, 1],
  ]);
});

it.each([
  ["keeps its task", [question]],
  ["drops that too", []],
])("counts each call once where an agent drops its oldest messages, and %s", async (_, opening) => {
  const steps = [1, 2, 3, 4, 5].map((n) => step(`call_Zx81kQp04mWv7Ty${n}`));
  const windows = [2, 3, 4, 5].map((end) => [
    ...(end > 2 ? opening : [question]),
    ...steps.slice(end - 2, end).flat(),
  ]);
  expect(await callsIn(windows)).toEqual([[5, 5]]);
});

it("keeps apart an agent that is shown another's last call", async () => {
  const [one, two, three] = [1, 2, 3].map((n) => step(`call_Zx81kQp04mWv7Ty${n}`));
  expect(
    await callsIn([
      [question, ...one, ...two],
      [user("Audit this step."), ...two, ...three],
    ]),
  ).toHaveLength(2);
});

const [short, long] = [chat("a").slice(0, 3), chat("a").slice(0, 5)];

it.each([
  ["are equal", [chat("a"), chat("a")]],
  ["are several replies apart", [short, chat("a")]],
  [
    "have ids of their own",
    [
      { id: "1", messages: short },
      { id: "2", messages: long },
    ],
  ],
  [
    "have a label",
    [
      { success: false, messages: short },
      { success: true, messages: long },
    ],
  ],
  ["differ in a result", [short, long.with(2, chatResult("a1", "15:40"))]],
  ["differ in the system prompt", [short, [{ role: "system", content: "Be brief." }, ...long]]],
])("keeps apart trials that begin alike and %s", async (_, records) => {
  expect(await callsIn(records)).toHaveLength(2);
});

it("keeps the order of more runs than it holds open", async () => {
  const ids = Array.from({ length: 250 }, (_, n) => `run-${n}`);
  const { runs } = await importFiles({ log: lines(ids.map((id) => ({ id, messages: short }))) });
  expect(runs.map(({ source }) => source.id)).toEqual(ids);
});

it.each([
  [
    "that opens with only its system prompt",
    startsOf([{ role: "system", content: "Be brief." }, question, ...step("a")], { id: "t" }),
  ],
  [
    "in which a result comes after the user's approval",
    [
      [question, chatCalls("a"), user("Go ahead.")],
      [question, chatCalls("a"), user("Go ahead."), chatResult("a", "14:05")],
    ].map((messages) => ({ id: "t", messages })),
  ],
])("reads a log %s as one run", async (_, records) => {
  expect(await callsIn(records)).toEqual([[1, 1]]);
});
