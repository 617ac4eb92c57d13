import { formatTokens } from "../../run/words.ts";
import { stop, defineCustomGuard, type Watcher } from "../guard.ts";

const watcher: Watcher<"request"> = (seen) => {
  if (seen.contextWindowTokens === null) return undefined;
  const [measured, limit] = [seen.reserved.tokens ?? 0, seen.contextWindowTokens];
  if (measured <= limit) return undefined;
  const sentence = `The next call could need ${formatTokens(measured)} tokens, and the model's context holds ${formatTokens(limit)}.`;
  return stop("budget_exceeded", sentence, { measured, limit });
};

/**
 * Stops a run before it overflows a known context window, whatever the policy says. That leaves room for a forced
 * answer.
 */
export const context = defineCustomGuard({ name: "context", sees: ["request"], watch: () => watcher });
