import { instructionsFileOf } from "../../engine/harness/read.ts";
import type { Advice } from "../../engine/patterns/pattern.ts";
import { CUT_OFF, diagnose } from "../../engine/read/diagnose.ts";
import type { ModelEntry } from "../entries.ts";
import type { Cause } from "./cause.ts";
import type { Finding, LoopEntry } from "./finder.ts";
import type { Remedy } from "./loop.ts";
import { isOpenEnded } from "./quote.ts";
import { openingOf } from "./telling-line.ts";

/** Words in a system prompt that tell an agent to go on when it should stop. */
const PRESSURE =
  /\b(?:(?:never|do not|don't) (?:give up|stop until)|keep (?:trying|going) until|(?:retry|try again) until|at all costs|be (?:very )?(?:thorough|exhaustive|persistent))\b/i;

/** What to change about a loop's cause and prompt. Limits are tested by a replay, in `limits.ts`. */
export function remediesFor(
  { pattern, fitting, first }: Finding,
  { cause, example, isError }: Cause,
  format = "",
): Remedy[] {
  const tool = example?.request.tool ?? "";
  const own = pattern.remedies({
    tool,
    signs: example?.seen?.signs ?? [],
    isOpenEnded: example !== undefined && isOpenEnded(example),
    results: [...new Set([first, ...fitting])].flatMap(
      (entry) => (entry.type === "call" && entry.seen) || [],
    ),
    replies: fitting.flatMap((entry) => (entry.type === "model" && entry.reply) || []),
  });
  // An agent that is driven round from outside is not at fault, unless it also keeps failing.
  const outside = outsideCauseOf(fitting);
  const advice = isError
    ? [isCutOff(fitting) ? CUT_OFF : diagnose(cause), outside[0], ...own]
    : outside.length > 0
      ? outside
      : own;

  const { system } = first.view;
  const file = instructionsFileOf(format, system);
  const isBuiltIn = file !== undefined && !tool.startsWith("mcp__");
  return advice.flatMap((one: Advice | false | undefined) =>
    one && !(isBuiltIn && one.changesTool) ? remedyOf(one, system, file) : [],
  );
}

const stepOf = (entry: LoopEntry) =>
  entry.type === "model" ? entry : (entry.step as ModelEntry | undefined);

function isCutOff(tries: readonly LoopEntry[]): boolean {
  const cut = tries
    .map((entry) => stepOf(entry)?.outcome)
    .filter((outcome) => outcome?.type === "model-replied" && outcome.cutShort);
  return cut.length > tries.length / 2;
}

/** What keeps sending the agent back, where a message comes before most of its tries. */
function outsideCauseOf(fitting: Finding["fitting"]): Advice[] {
  const [first] = fitting;
  const own = fitting.filter(({ request }) => request.lane === first.request.lane);
  const [{ view }, tries] = [own.at(-1) ?? first, new Set(own.map((entry) => stepOf(entry) ?? entry)).size];
  const isBetweenMost = (count: "messages" | "compactions") =>
    view[count] - first.view[count] >= Math.max(2, tries / 2);
  if (!isBetweenMost("messages")) return [];
  const message = openingOf(view.message, 120);

  if (isBetweenMost("compactions"))
    return [
      {
        title: "Shorten the fixed part of the prompt, or compact later.",
        detail:
          "The history is compacted after every reply, so compacting frees too little. The instructions and tools alone may pass the point at which it starts.",
      },
    ];
  return [
    /(?<![a-z])hook/i.test(message)
      ? {
          title: "Mend the hook that keeps objecting.",
          detail: `It sends the agent back whatever the agent does: “${message}” Let it pass once it has objected twice.`,
        }
      : {
          title: "Limit how often the agent is sent back.",
          detail: `Each try answers a message such as “${message}”`,
        },
    {
      title: "Tell it what to do with an objection.",
      detail: "It met each message in the same way.",
      line: "If your work is sent back, do what the message asks. If that is done already, or cannot be done, say so plainly and stop.",
    },
  ];
}

/** A line that the prompt has already is not offered, since it evidently did not help. */
function remedyOf({ title, detail, line }: Advice, system: string, file: string | undefined): Remedy | [] {
  if (line === undefined) return { target: "cause", title, detail };
  if (system.includes(line)) return [];
  if (file) return { target: "prompt", title, detail, line, file };
  const pressure = PRESSURE.exec(system)?.[0];
  return {
    target: "prompt",
    title,
    detail: pressure ? `The system prompt says “${pressure}”.` : detail,
    line,
  };
}
