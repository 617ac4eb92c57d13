import { costCeiling } from "./lessons/cost-ceiling.ts";
import { doneIsAClaim } from "./lessons/done-is-a-claim.ts";
import { duplicates } from "./lessons/duplicates.ts";
import { fiveWaysToEnd } from "./lessons/five-ways-to-end.ts";
import { handingOver } from "./lessons/handing-over.ts";
import { healthyRepeats } from "./lessons/healthy-repeats.ts";
import { noBrakes } from "./lessons/no-brakes.ts";
import { outsideTheLoop } from "./lessons/outside-the-loop.ts";
import { retryOrStop } from "./lessons/retry-or-stop.ts";
import { stepLimit } from "./lessons/step-limit.ts";
import { thePrompt } from "./lessons/the-prompt.ts";
import { traceToFix } from "./lessons/trace-to-fix.ts";
import { wandering } from "./lessons/wandering.ts";

export const LESSONS = [
  noBrakes,
  stepLimit,
  costCeiling,
  duplicates,
  healthyRepeats,
  wandering,
  thePrompt,
  doneIsAClaim,
  retryOrStop,
  handingOver,
  outsideTheLoop,
  fiveWaysToEnd,
  traceToFix,
];
