import { expect, it } from "vitest";
import { readRecords } from "../testing/read.ts";
import { TAU_BENCH } from "./tau-bench.ts";
import { MESSAGE_SAMPLES } from "./testing/samples.ts";

it("gives each record its own id and takes success from the reward", () => {
  const [record] = MESSAGE_SAMPLES[TAU_BENCH.name];
  expect(readRecords(TAU_BENCH, [record, { ...record, reward: 0 }])).toMatchObject([
    { id: "task-4-trial-0", success: true },
    { id: "task-4-trial-0-2", success: false },
  ]);
});
