/** Readers are lenient, so a file in a format that they do not know can still give a trace. It must not become a run. */
import { plural } from "../../run/words.ts";
import { UNNAMED_TOOL } from "./move.ts";
import type { Problem } from "./problem.ts";
import type { PassedOver } from "./trace-file.ts";
import type { Trace } from "./trace.ts";
import { unreadIn } from "./unread.ts";

const NO_CALLS = "no model call or tool call was found";
const NO_NAMES = "no tool call has a name that Loopscope can find";

interface Refusal {
  format: string;
  reason: string;
  count: number;
  /** All of it was understood, and nothing happened in it, as in a session that was closed at once. */
  isIdle: boolean;
}

/** Gives one problem for each file, however many of its traces are refused. */
export class Refusals {
  readonly #byFile = new Map<string, Refusal>();
  readonly #filesWithRuns = new Set<string>();

  admits(trace: Trace, format: string): boolean {
    const reason = reasonToRefuse(trace);
    if (!reason) {
      this.#filesWithRuns.add(trace.file);
      return true;
    }
    const { count = 0, isIdle = true } = this.#byFile.get(trace.file) ?? {};
    this.#byFile.set(trace.file, {
      format,
      reason,
      count: count + 1,
      isIdle: isIdle && reason === NO_CALLS && unreadIn(trace).length === 0,
    });
    return false;
  }

  /** An idle file among those that `mayPassOver` is no error, so long as another file gave a run. */
  *report(mayPassOver: Set<string>): Generator<{ problem: Problem } | { passedOver: PassedOver }> {
    for (const [file, { format, reason, count, isIdle }] of this.#byFile) {
      if (this.#filesWithRuns.has(file))
        yield { problem: { file, message: `Left out ${plural(count, "run")} in which ${reason}.` } };
      else if (isIdle && mayPassOver.has(file) && this.#filesWithRuns.size > 0)
        yield { passedOver: { file } };
      else {
        const cause = isIdle ? "" : " It may be in a format that Loopscope does not read.";
        yield { problem: { file, message: `Nothing was imported. Read as ${format}, ${reason}.${cause}` } };
      }
    }
  }
}

function reasonToRefuse(trace: Trace): string | undefined {
  const { moves, original, success } = trace;
  // Loopscope's own export may be of a run that was stopped before its first call.
  if (original) return undefined;
  const replies = moves.filter((move) => move.type === "agent");
  // A benchmark's run that failed before its first call still counts among its results.
  if (replies.length === 0) return success !== null && unreadIn(trace).length === 0 ? undefined : NO_CALLS;
  const calls = replies.flatMap((reply) => reply.calls);
  return calls.length > 0 && calls.every(({ tool }) => tool === UNNAMED_TOOL) ? NO_NAMES : undefined;
}
