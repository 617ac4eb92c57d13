import { reportOn } from "../../analysis/report.ts";
import type { Policy } from "../../engine/policy.ts";
import type { Run } from "../../run/run.ts";

export default function work({ run, policy }: { run: Run; policy: Policy }) {
  return reportOn(run, policy);
}

export const REPORT = { work, moduleUrl: import.meta.url };
