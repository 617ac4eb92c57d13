import { gapsOf, type Reasons } from "./gaps.ts";
import { fileWriter } from "./run-file.ts";
import type { GuardedRun } from "./types.ts";
import type { WatchedRun } from "./watched-run.ts";

/** All that a user may read of a run. */
export function guardedRun(run: WatchedRun, gapsOfLoop: () => Reasons): GuardedRun {
  const { policy, recorder, forecast } = run;
  return {
    get stop() {
      return run.stop;
    },
    get gaps() {
      return gapsOf(
        { policy, events: recorder.events, hasPrice: forecast.price !== undefined },
        gapsOfLoop(),
      );
    },
    toFile: fileWriter(run),
  };
}
