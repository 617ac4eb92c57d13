import { expect, it } from "vitest";
import { readRecords } from "../testing/read.ts";
import { EXCHANGES } from "./exchanges.ts";
import { assistant, callItem, completion, MESSAGE_SAMPLES, outputItem, user } from "./testing/samples.ts";

it("reads the history that requests repeat only once", () => {
  const [{ moves }] = readRecords(EXCHANGES, MESSAGE_SAMPLES[EXCHANGES.name]);
  expect(moves.map((move) => move.reply?.usage.inputTokens)).toEqual([undefined, 50, 50]);
});

it("starts another run when a request has another history", () => {
  const ask = (text) => ({ messages: [user(text)], response: completion(assistant("Yes.")) });
  expect(readRecords(EXCHANGES, [ask("Oban?"), ask("Leith?")])).toHaveLength(2);
});

it("follows previous_response_id", () => {
  const traces = readRecords(EXCHANGES, [
    { request: { model: "gpt-5", input: "Tide?" }, response: { id: "r1", output: [callItem("a")] } },
    {
      request: { previous_response_id: "r1", input: [outputItem("a", "14:05")] },
      response: { output: [assistant("Soon.")] },
    },
  ]);
  expect(traces).toMatchObject([
    { moves: [{ text: "Tide?" }, { calls: [{ result: { text: "14:05" } }] }, { text: "Soon." }] },
  ]);
});
