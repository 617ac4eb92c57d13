import { runLoopsOf } from "../../analysis/loops/find.ts";
import { Recording } from "../../analysis/recording.ts";
import type { Run } from "../../run/run.ts";

export default function work({ run, success }: { run: Run; success: boolean | null }) {
  return runLoopsOf(run, Recording.of(run.events, { tools: {} }), success);
}

export const FIND_LOOPS = { work, moduleUrl: import.meta.url };
