import { expect, it } from "vitest";
import { Recording } from "../analysis/recording.ts";
import { replay } from "../analysis/replay.ts";
import { parsePolicy } from "../engine/policy-file.ts";
import { page } from "../engine/testing/made-up-runs.ts";
import { eventsOf } from "../run/events.ts";
import { ask, runScripted, say, scriptedModel, toolOf } from "./testing/scripted.ts";

it.each([
  [3, 0.3],
  [0.3, 0.6],
])("follows a daily budget that goes from $%d to $%d, live and in a replay", async (first, second) => {
  const file = { extends: "unguarded", forcedAnswer: true, daily: { maxUsd: first } };
  const model = scriptedModel(
    (request, id) => (request.toolChoice === "none" ? say("Some.") : ask("read", { id })),
    { billed: true },
  );
  const { events, end, totals } = await runScripted({
    model,
    tools: [toolOf("read", "read", ({ id }) => page(id))],
    policy: file,
    dailyUsd: () => (model.requests.length < 3 ? first : second),
  });
  expect(end).toMatchObject({ guard: "daily", evidence: { limit: second }, answer: { kind: "partial" } });
  expect(totals.costUsd).toBeLessThanOrEqual(second);
  expect(totals.costUsd).toBeGreaterThan(second - 0.1);

  const { policy } = parsePolicy(file);
  expect(replay(Recording.of(events, policy), policy).stop).toMatchObject(
    eventsOf(events, "guard-fired").at(-1).verdict,
  );
});
