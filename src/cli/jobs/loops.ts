import { runLoopsOf } from "../../analysis/loops/find.ts";
import { Timeline } from "../../analysis/timeline.ts";
import type { Run } from "../../run/run.ts";

export default function work({ run, success }: { run: Run; success: boolean | null }) {
  return runLoopsOf(run, Timeline.of(run), success);
}

export const FIND_LOOPS = { work, moduleUrl: import.meta.url };
