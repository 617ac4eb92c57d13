/** Puts a reply's tool calls to the guards, and later their results. */
import { duplicate } from "../../engine/patterns/duplicate.ts";
import { similar } from "../../engine/patterns/similar.ts";
import { guessFromName } from "../../engine/read/tool-name.ts";
import type { ToolResult } from "../../engine/supervisor/open-calls.ts";
import { refusalOf, type Supervisor } from "../../engine/supervisor/supervisor.ts";
import { ruleFor } from "../../engine/tool-rules.ts";
import type { TracedCall } from "../../formats/import/move.ts";
import { toolCallOf, type GuardVerdict } from "../../run/values.ts";
import type { OpenCall } from "./memo.ts";
import type { WireReply } from "./reply.ts";
import type { Refusal } from "./wires/wire.ts";

export const NEVER_DELIVERED: ToolResult = {
  status: "refused",
  text: "Not run: the reply never reached the agent.",
};

export interface Judged {
  refusals: Refusal[];
  /** Empty where every call was withheld, since each then has its result. */
  open: OpenCall[];
}

export function judgeCalls(supervisor: Supervisor, { calls }: WireReply): Judged {
  const judged = calls.map((asked) => {
    const { id, tool, result, block } = asked;
    if (supervisor.stop) return { id, block, call: supervisor.calls.skip() };
    const { call, verdicts, refusal } = supervisor.judgeTool(toolCallOf(asked));
    if (!block && result) supervisor.reportTool(call, resultOf(result));
    if (refusal === null) return { id, block, call };
    const note = noteOn(supervisor, tool, verdicts);
    return { id, block, call, ...(note || !block ? { note } : { refusal }) };
  });

  const stopped = supervisor.stop && refusalOf([supervisor.stop]);
  const refusals: Refusal[] = [];
  const open: OpenCall[] = [];
  for (const { block, ...one } of judged) {
    const refusal = ("refusal" in one && one.refusal) || stopped;
    if (block && refusal) refusals.push({ block, text: refusal });
    if (supervisor.calls.isRunning(one.call)) open.push({ ...one, ...(refusal && { refusal }) });
  }
  if (open.some(({ refusal }) => !refusal)) return { refusals, open };
  for (const { call, refusal = null } of open)
    supervisor.reportTool(call, { status: "refused", text: refusal });
  supervisor.recordSkipped();
  return { refusals, open: [] };
}

/** A client has no way to be given a result, and a repeated read does no harm, so it runs and gains a note. */
function noteOn({ policy }: Supervisor, tool: string, verdicts: GuardVerdict[]): string | undefined {
  const held = verdicts.filter(({ action }) => action === "refuse" || action === "stop");
  const isRepeat = held.every(
    ({ action, guard }) => action === "refuse" && (guard === duplicate.key || guard === similar.key),
  );
  const isSend = (ruleFor(policy, tool)?.kind ?? guessFromName(tool).kind) === "send";
  if (!isRepeat || isSend) return undefined;
  return "This call repeats an earlier one. Unless its result is new, use what you have and do something else.";
}

/** A result that no request showed is unknown, which counts for nothing against the run. */
export function resultOf(result: TracedCall["result"]): ToolResult {
  const { text = null, failed, isDeclaredOk } = result ?? {};
  return { status: failed ? "error" : "ok", text, ...(isDeclaredOk && !failed && { isDeclaredOk }) };
}
