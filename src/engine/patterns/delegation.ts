import { plural } from "../../run/words.ts";
import { defineGuard, stop } from "../guard.ts";

export const delegation = defineGuard(
  "delegation",
  ["request", "call"],
  ({ maxDepth }) =>
    ({ depth = 0 }) => {
      if (depth <= maxDepth) return undefined;
      const sentence = `The task was handed down from sub-agent to sub-agent ${plural(depth, "time")}, and the limit is ${maxDepth}.`;
      return stop("no_progress", sentence, { measured: depth, limit: maxDepth });
    },
);
