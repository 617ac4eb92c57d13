import type { Json } from "../../../run/json.ts";
import { idOf, objectOf, objectsOf } from "../fields.ts";
import type { Format, FormatReader } from "../format.ts";
import { scoresOf } from "../scores.ts";
import { conversationOf } from "./shapes.ts";

/** The benchmark's own allowance for rounding in a reward of 1. */
const REWARD_TOLERANCE = 1e-6;

export const TAU_BENCH: Format = {
  name: "tau-bench",
  recognises(record) {
    const fields = objectOf(record);
    return Array.isArray(fields.traj) && ("task_id" in fields || "reward" in fields);
  },
  createReader,
};

function createReader(): FormatReader {
  const timesSeen = new Map<string, number>();

  /** Files that join several experiments repeat a task and trial. */
  function distinctId(record: Json): string {
    const { task_id: task, trial } = objectOf(record);
    const id = `task-${idOf(task) ?? "unknown"}-trial-${idOf(trial) ?? 0}`;
    const count = (timesSeen.get(id) ?? 0) + 1;
    timesSeen.set(id, count);
    return count === 1 ? id : `${id}-${count}`;
  }

  return {
    read(record, file) {
      const { traj, reward } = objectOf(record);
      const success = typeof reward === "number" ? Math.abs(reward - 1) <= REWARD_TOLERANCE : null;
      return [
        {
          ...conversationOf(objectsOf(traj), "chat").toTrace(distinctId(record), file),
          success,
          scores: scoresOf([["reward", reward]]),
        },
      ];
    },
    finish: () => [],
  };
}
