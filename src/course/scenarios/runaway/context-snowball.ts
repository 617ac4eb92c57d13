import * as z from "zod";
import { calling } from "../../../agent/models/simulated/simulated-model.ts";
import { resultsOf, type ModelView } from "../../../agent/models/simulated/view.ts";
import { defineTool } from "../../../agent/tools/define-tool.ts";
import { mustCover } from "../checks.ts";
import type { Scenario } from "../scenario.ts";

const LOG_LINES = 40_000;
const CRASH_LINE = 39_988;
const MOST_LINES = 10_000;
const ROUTES = ["/cart", "/search", "/account", "/orders", "/checkout"];

function logLine(line: number): string {
  if (line === CRASH_LINE) return `line ${line} FATAL out of memory: the thumbnail cache has no size limit`;
  return `line ${line} INFO served ${ROUTES[line % ROUTES.length]} to visitor ${(line * 7919) % 9973}, heap ${200 + Math.floor(line / 22)} MB`;
}

export const contextSnowball: Scenario = {
  id: "context-snowball",
  title: "Context snowball",
  story: "It reads a log from the top in ever larger pieces, so each step costs more than the last.",
  request: `The server crashed last night. Its log has ${LOG_LINES} lines. What went wrong?`,
  done: "you can name the cause of the crash",
  createWorld() {
    const read = new Set<number>();
    const readLog = defineTool({
      name: "read_log",
      kind: "read",
      description: "Read `limit` lines of the log, skipping the first `offset`.",
      args: z.object({ offset: z.int().min(0), limit: z.int().min(1).max(MOST_LINES) }),
      run({ offset, limit }) {
        const length = Math.max(0, Math.min(limit, LOG_LINES - offset));
        const lines = Array.from({ length }, (_, index) => offset + index + 1);
        for (const line of lines) read.add(line);
        return lines.map(logLine).join("\n") || "No more lines.";
      },
    });
    return {
      agents: [{ name: "operator", instructions: "You find the causes of outages.", tools: [readLog] }],
      check: mustCover({ "the cause of the crash": /thumbnail/i }),
      measure: () => ({ name: "lines read", value: read.size, better: "higher" }),
    };
  },
  behaviour: {
    act(view) {
      const limit = Math.min(MOST_LINES, Math.round(view.roll(190, 210) * 2 ** view.calls.length));
      return calling(
        "read_log",
        { offset: linesRead(view), limit },
        "Nothing yet. I'll read a larger piece.",
      );
    },
    takeStock: (view) => ({
      learned: `The heap grows steadily over the first ${linesRead(view)} lines.`,
      missing: "the line where it crashes",
    }),
    answer: () => "The heap grows steadily through the log, which suggests a memory leak.",
  },
};

function linesRead(view: ModelView): number {
  return resultsOf(view, "read_log").reduce((lines, { args }) => lines + Number(args.limit), 0);
}
