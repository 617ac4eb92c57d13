import { expect, it } from "vitest";
import { callsIn, Pairing } from "./pairing.ts";
import { ask, join, reply, request, result, runOf, weatherIn } from "./testing/events.ts";
import { Transcript } from "./transcript.ts";

it("pairs results in any order, and leaves a call without one open", () => {
  const { events } = runOf(
    request,
    reply(),
    join(1, "Paris"),
    join(2, "Oslo"),
    join(3, "Lima"),
    result(3, "Fog."),
    result(1, "Rain."),
  );
  const { calls, modelCalls } = Pairing.of(events);
  expect(calls.map((call) => call.result?.text)).toEqual(["Rain.", undefined, "Fog."]);
  expect(modelCalls.map(callsIn)).toEqual([3]);
});

it("gives no reply to a call that none asked for", () => {
  const { calls } = Pairing.of(runOf(request, reply("Paris"), ask(1, "Paris"), ask(2, "Oslo")).events);
  expect(calls.map(({ step }) => step?.index)).toEqual([0, undefined]);
});

it("keeps a call with its reply where the user speaks in between, as to approve it", () => {
  const approval = { type: "user-said", text: "Go ahead.", injected: false };
  const { calls } = Pairing.of(runOf(request, reply(), approval, join(1, "Paris")).events);
  expect(calls[0].step.index).toBe(0);
});

it("answers a reply's calls by id, where they are asked about in another order or not at all", () => {
  const { events } = runOf(
    request,
    reply("Paris", "Oslo", "Lima"),
    ask(1, "Lima"),
    ask(2, "Paris"),
    result(1, "Fog."),
    result(2, "Rain."),
    { type: "tools-skipped", count: 1 },
  );
  expect(Transcript.of(events).messages.slice(1)).toMatchObject([
    { id: "id-Lima", text: "Fog." },
    { id: "id-Paris", text: "Rain." },
    { id: "id-Oslo", failed: true },
  ]);
});

it("puts a call that joins a reply in the transcript, and leaves the reply's event as it was", () => {
  const { events } = runOf(request, reply(), join(1, "Paris"), result(1, "Rain."));
  expect(Transcript.of(events).messages).toMatchObject([
    { calls: [weatherIn("Paris")] },
    { id: "id-Paris", text: "Rain." },
  ]);
  expect(events[1].calls).toEqual([]);
});
