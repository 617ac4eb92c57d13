import { plural } from "../../run/words.ts";
import { defineGuard } from "../guard.ts";
import { counted, range, whole } from "../setting.ts";
import { stop, verdictOf } from "../verdict.ts";

export const NOT_ACCEPTED = "That answer was not accepted.";

export const completion = defineGuard({
  key: "completion",
  label: "Answer check",
  ending: "its answers kept failing the check",
  explanation: "Turns down an answer that fails the task's check, and says why.",
  lesson: "done-is-a-claim",
  advice:
    "Give the agent a way to run the check itself, and tell it to do so before it answers. Let it say that it cannot finish.",
  settings: { maxRejections: whole("Rejections until it stops", 3) },
  main: { key: "maxRejections", stops: range(1, 8), format: counted("rejection") },
  canTest: (seen) => seen.some((one) => one.type === "answer" && one.check !== null),
  loosen: ({ maxRejections }) => ({ maxRejections: maxRejections + 1 }),
  isPerTurn: true,
  code: () => ({
    afterModel: [
      "if (isWrongAnswer(reply) && ++rejections < #) continue;",
      'if (isWrongAnswer(reply)) return stop("no_progress");',
    ],
  }),
  sees: ["answer"],
  watch({ maxRejections }) {
    let rejections = 0;
    return (seen) => {
      if (!seen.check || seen.check.passed) return undefined;
      rejections += 1;
      const { why } = seen.check;
      const facts = { measured: rejections, limit: maxRejections };
      return rejections >= maxRejections
        ? stop("no_progress", `${plural(rejections, "answer")} failed the task's check. ${why}`, facts)
        : verdictOf("reject", `The answer failed the task's check. ${why}`, facts, `${NOT_ACCEPTED} ${why}`);
    };
  },
});
