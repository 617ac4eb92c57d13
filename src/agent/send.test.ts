import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { eventsOf } from "../run/events.ts";
import { realClock } from "./clock.ts";
import { runScripted, say, scriptedModel } from "./testing/scripted.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A real model's run of two turns. Each reply is a list of pauses, with a word after each. */
async function slowly(replies, policy) {
  const scripted = scriptedModel(() => say("Done."), { simulated: false });
  async function call(request, context) {
    const pauses = replies[scripted.requests.length] ?? [];
    const reply = await scripted.call(request, context);
    for (const [place, ms] of pauses.entries()) {
      await context.clock.sleep(ms, context.signal);
      if (!context.signal.aborted) context.onText(`Word ${place}`);
    }
    return reply;
  }
  const check = () => ({ passed: scripted.requests.length > 1, why: "Once more." });
  const run = runScripted({ model: { ...scripted, call }, clock: realClock(), task: { check }, policy });
  await vi.runAllTimersAsync();
  return run;
}

it("lets a reply stream for longer than five minutes", async () => {
  const { end, events } = await slowly([Array(12).fill(60_000)], { deadline: false });
  expect([end.reason, end.atMs, eventsOf(events, "model-failed")]).toEqual(["completed", 722_000, []]);
});

it("times out five minutes after the last word, and tries again", async () => {
  const { end, events } = await slowly([[60_000, 400_000]], { deadline: false });
  expect(eventsOf(events, "model-failed")).toMatchObject([
    { atMs: 361_000, text: "Word 0", message: expect.stringContaining("sent nothing for 5") },
  ]);
  expect(end.reason).toBe("completed");
});

it("ends on the deadline, with a forced answer, where the model is still writing", async () => {
  const { end } = await slowly([Array(100).fill(1000)], { deadline: { maxSeconds: 60 } });
  expect(end).toMatchObject({ reason: "budget_exceeded", guard: "deadline", answer: { kind: "partial" } });
});

it("does not take a model's usual silence for a hang", async () => {
  const { end } = await slowly([[50_000], [50_000]], { deadline: { maxSeconds: 110 } });
  expect(end.guard).toBe("deadline");
});
