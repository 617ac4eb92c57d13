import { plural } from "../../run/words.ts";
import { defineLoopGuard, verdictOf, stop } from "../guard.ts";

export const NOT_ACCEPTED = "That answer was not accepted.";

export const completion = defineLoopGuard("completion", ["answer"], ({ maxRejections }) => {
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
});
