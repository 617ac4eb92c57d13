import { plural } from "../../run/words.ts";
import { defineGuard } from "../guard.ts";
import { counted, range, whole } from "../setting.ts";
import type { Pattern } from "./pattern.ts";
import type { Attempt, Description, Stretch } from "./stretch.ts";

/** Three handovers can be a real design: lead, manager, worker, helper. Four in quick succession are a loop. */
const LOOP_HANDOVERS = 4;

const DELEGATION: Pattern = {
  kind: "delegation",
  label: "Delegation",
  lesson: "handing-over",
  specificity: 11,
  headline: (tools) => `Each agent hands the task down${tools && ` with ${tools}`}, and none does it`,
  cause: "calls",
  limits: [{ title: "Stop below three levels of sub-agents.", change: { delegation: { maxDepth: 3 } } }],
  remedies: ({ tool }) => [
    tool !== "" && {
      title: `Take ${tool} away from sub-agents.`,
      changesTool: true,
      detail: "Each sub-agent had that tool, and used it to pass its task on.",
    },
    {
      title: "Tell a sub-agent to do the work.",
      detail: "Each sub-agent passed the task on.",
      line: "If a task was handed to you by another agent, do it yourself. Do not hand it on.",
    },
  ],
};

export const delegation = defineGuard({
  key: "delegation",
  label: "Delegation depth",
  explanation: "Stops when sub-agents pass a task on to further sub-agents more times than this.",
  lesson: "handing-over",
  settings: { maxDepth: whole("Most levels of sub-agents", 5) },
  main: { key: "maxDepth", stops: range(1, 10), format: counted("level") },
  patterns: [DELEGATION],
  // A run with no sub-agent neither tests the limit nor hides anything from it.
  canTest: (seen) =>
    seen.some(({ lane, depth }) => lane !== undefined || depth) ? seen.some(({ depth }) => depth) : undefined,
  loosen: ({ maxDepth }) => ({ maxDepth: maxDepth + 1 }),
  code: () => ({ beforeCall: ['if (subAgentDepth > #) return stop("no_progress");'] }),
  sees: ["request", "charge", "call"],
  watch({ maxDepth }, { open }) {
    /** At each depth, what its agent did last. Above the agent at work, that is how the task was handed down. */
    const latest: Attempt[] = [];
    let handovers: Stretch | undefined;
    let level = 0;

    return (seen) => {
      const { depth = 0 } = seen;
      if (depth !== level || !handovers) {
        level = depth;
        handovers = open(() => describe(depth));
        for (const attempt of latest.slice(0, depth).filter(Boolean)) handovers.add(attempt);
        handovers.fair = Math.min(1, handovers.items.length - 1);
        handovers.isLoop = handovers.hasCloseTries(LOOP_HANDOVERS);
      }
      if (seen.type === "call") latest[depth] = seen;
      if (seen.type === "charge" && seen.reply) latest[depth] = { reply: seen.reply.number };
      return seen.type !== "charge" && depth > maxDepth ? handovers.stop(depth, maxDepth) : undefined;
    };
  },
});

function describe(depth: number): Description {
  return {
    pattern: DELEGATION,
    sentence: `The task was handed down from sub-agent to sub-agent ${plural(depth, "time")}.`,
  };
}
