import type { Advice } from "../../engine/patterns/pattern.ts";
import { diagnose } from "../../engine/read/diagnose.ts";
import { nagOf, type Cause } from "./cause.ts";
import type { Finding } from "./finder.ts";
import type { Remedy } from "./loop.ts";
import { isOpenEnded } from "./quote.ts";

/** Words in a system prompt that tell an agent to go on when it should stop. */
const PRESSURE =
  /\b(?:(?:never|do not|don't) (?:give up|stop until)|keep (?:trying|going) until|(?:retry|try again) until|at all costs|be (?:very )?(?:thorough|exhaustive|persistent))\b/i;

/** What to change about a loop's cause and prompt. Limits are tested by a replay, in `limits.ts`. */
export function remediesFor(
  { pattern, fitting, first }: Finding,
  { cause, example, isError }: Cause,
): Remedy[] {
  const replies = fitting.filter((entry) => entry.type === "model");
  const advice = pattern.remedies({
    tool: example?.request.tool ?? "",
    signs: example?.seen?.signs ?? [],
    isOpenEnded: example !== undefined && isOpenEnded(example),
    results: [...new Set([first, ...fitting])].flatMap(
      (entry) => (entry.type === "call" && entry.seen) || [],
    ),
    replies: replies.flatMap(({ reply }) => reply ?? []),
    prompt: nagOf(replies),
  });
  return [isError && diagnose(cause), ...advice].flatMap((one) =>
    one ? remedyOf(one, first.view.system) : [],
  );
}

/** A line that the prompt has already is not offered, since it evidently did not help. */
function remedyOf({ title, detail, line }: Advice, system: string): Remedy | [] {
  if (line === undefined) return { target: "cause", title, detail };
  if (system.includes(line)) return [];
  const pressure = PRESSURE.exec(system)?.[0];
  return {
    target: "prompt",
    title,
    detail: pressure ? `The system prompt says “${pressure}”.` : detail,
    line,
  };
}
