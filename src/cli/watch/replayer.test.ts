import { expect, it } from "vitest";
import { Recording } from "../../analysis/recording.ts";
import { replay } from "../../analysis/replay.ts";
import { PRESETS } from "../../engine/presets.ts";
import { importFiles, SEARCH, trajectory } from "../../formats/import/testing/files.ts";
import { Replayer } from "./replayer.ts";

const POLICY = PRESETS["loops-only"];
const page = (n) => ["read_page", { page: n }, `Chapter ${n}: ${n * 7919} ships left port ${n * 31}.`];
const outline = (verdicts) => verdicts.map(({ action, guard, toolCall }) => [action, guard, toolCall]);

async function loopingAfter(pages) {
  const calls = [...Array.from({ length: pages }, (_, n) => page(n)), ...Array(5).fill(SEARCH)];
  return (await importFiles({ run: JSON.stringify(trajectory("a", calls)) }, { pieceBytes: 1e6 })).runs[0];
}

it.each([2, 120])(
  "gives a replay's verdicts, each once, as a run of %i pages grows and is rewritten",
  async (pages) => {
    const run = await loopingAfter(pages);
    const replayer = new Replayer();
    const given = run.events.flatMap((_, last) =>
      replayer.newVerdicts(
        { ...run, status: "open", events: run.events.slice(0, last + 1) },
        Math.max(0, last - 1),
        POLICY,
      ),
    );
    given.push(
      ...replayer.newVerdicts(run, run.events.length, POLICY),
      ...replayer.newVerdicts(run, 0, POLICY),
    );
    expect(outline(given)).toEqual(outline(replay(Recording.of(run.events, POLICY), POLICY).verdicts));
    expect(given.at(-1).action).toBe("stop");
  },
);

it("gives the stop that a new policy puts among earlier events", async () => {
  const run = await loopingAfter(5);
  const replayer = new Replayer();
  expect(replayer.newVerdicts(run, 0, PRESETS.unguarded)).toEqual([]);
  const verdicts = replayer.newVerdicts(run, run.events.length, { ...POLICY, steps: { max: 2 } });
  expect(verdicts).toMatchObject([{ action: "stop", guard: "steps", isObserved: true }]);
});
