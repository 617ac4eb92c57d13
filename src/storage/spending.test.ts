import "fake-indexeddb/auto";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { ask, runScripted, say, scriptedModel, toolOf } from "../agent/testing/scripted.ts";
import { page } from "../engine/testing/made-up-runs.ts";
import { db } from "./database.ts";
import { spentOn, storedLedger } from "./spending.ts";

beforeEach(() => db.spending.clear());
afterEach(() => vi.useRealTimers());

function spend({ billed = true, ledger = storedLedger } = {}) {
  const script = (request, id) => (request.toolChoice === "none" ? say("Some.") : ask("read", { id }));
  return runScripted({
    model: scriptedModel(script, { billed }),
    tools: [toolOf("read", "read", ({ id }) => page(id))],
    policy: { extends: "unguarded", forcedAnswer: true, daily: { maxUsd: 0.5 } },
    ledger,
  });
}

it("keeps runs that go at once within the daily budget together, and counts what they really cost", async () => {
  const runs = await Promise.all([spend(), spend(), spend()]);
  expect(runs.map(({ end }) => end.guard)).toEqual(["daily", "daily", "daily"]);
  expect(await spentOn()).toBeCloseTo(
    runs.reduce((sum, { totals }) => sum + totals.costUsd, 0),
    9,
  );
  expect(await spentOn()).toBeGreaterThan(0.4);
  expect(await spentOn()).toBeLessThanOrEqual(0.5);
});

it("leaves room for a forced answer", async () => {
  expect((await spend()).end).toMatchObject({ guard: "daily", answer: { kind: "partial" } });
});

it("does not count a model that costs nothing", async () => {
  expect([(await spend({ billed: false })).end.guard, await spentOn()]).toEqual(["fuse", 0]);
});

it("makes no paid call that it cannot count", async () => {
  const { end, requests } = await spend({
    ledger: { claim: () => Promise.reject(new Error("No storage.")) },
  });
  expect([end.reason, requests]).toEqual(["failed", []]);
});

it("starts afresh at local midnight, and settles a call on the day that it began", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(2026, 4, 1, 23, 59) });
  const claim = await storedLedger.claim(2, () => true);
  vi.setSystemTime(new Date(2026, 4, 2, 0, 1));
  await claim.settle(0.5);
  expect([await spentOn("2026-05-01"), await spentOn()]).toEqual([0.5, 0]);
});
