import type { Policy } from "../engine/policy.ts";
import { ruleFor } from "../engine/tool-rules.ts";
import { eventsOf, type EventOf } from "../run/events.ts";
import type { Json } from "../run/json.ts";
import type { ToolCall, ToolKind, ToolSpec } from "../run/values.ts";
import { messageOf, plural } from "../run/words.ts";
import { backOffMs, within, type Interruption } from "./clock.ts";
import type { Ending, LiveRun } from "./live-run.ts";
import type { Reply, Tool, ToolOutcome } from "./ports.ts";

type Executed = Pick<EventOf<"tool-returned">, "status"> & Omit<ToolOutcome, "status">;

export const INTERRUPTIONS: Record<Interruption, string> = {
  cancelled: "The run was stopped during this call.",
  "timed-out": "The call timed out.",
};

const CUT_OFF: Executed = {
  status: "error",
  text: "This call was cut off at the limit on a reply's length, and did not run. Make a shorter one.",
};

/** Runs a reply's calls one by one, so that each is judged on the results of those before it. */
export async function callTools(run: LiveRun, { calls, cutShort }: Reply): Promise<Ending | undefined> {
  const { supervisor } = run;
  const { task } = run.setup;
  let handoff: Executed | undefined;

  for (const [index, toolCall] of calls.entries()) {
    if (run.stopped) {
      supervisor.record({ type: "tools-skipped", count: calls.length - index });
      break;
    }
    const { call, refusal } = supervisor.requestTool({
      ...toolCall,
      ...(task.phase && { phase: task.phase() }),
    });
    if (refusal !== null) continue;
    const isCutOff = cutShort && typeof toolCall.args === "string";
    const executed = isCutOff ? CUT_OFF : await execute(run, call, toolCall);
    const { status, text, basis } = executed;
    // The guards judge no result that is unknown, so they find no loop in Loopscope's own words.
    supervisor.reportTool(call, {
      status,
      text: basis === "unknown" ? null : text,
      ...(basis === "inferred" && { isInferred: true }),
    });
    if (executed.handTo) handoff = executed;
  }
  if (run.stopped) return run.stopped;

  supervisor.endStep();
  const next = task.agents.find(({ name }) => name === handoff?.handTo);
  if (next && handoff?.isHandedDown) supervisor.depth += 1;
  if (next) run.handOver(next);
  return undefined;
}

async function execute(run: LiveRun, call: number, { tool: name, args }: ToolCall): Promise<Executed> {
  const { tools } = run.leg.agent;
  const tool = tools.find(({ spec }) => spec.name === name);
  if (!tool) {
    const names = tools.map(({ spec }) => spec.name).join(", ");
    return { status: "error", text: `There is no tool named "${name}". The tools are: ${names}.` };
  }

  const { policy, clock, signal } = run.setup;
  for (let retry = 1; ; retry += 1) {
    const { status, text, ...handoff } = reconciled(run, call, tool, args, await attempt(run, tool, args));

    if (status === "lost") return inDoubt(text);
    if (status !== "passing") return { status, text, ...handoff };

    const waitMs = backOffMs(retry);
    if (!policy.retries || retry > policy.retries.max || waitMs >= run.workMs || signal.aborted) {
      return {
        status: "error",
        text: retry > 1 ? `${text} It failed in all of ${plural(retry, "attempt")}.` : text,
      };
    }
    run.supervisor.record({ type: "tool-retried", call, message: text, waitMs });
    await clock.sleep(waitMs, signal);
    if (signal.aborted) return { status: "error", text };
  }
}

export function inDoubt(why: string) {
  return { status: "in-doubt", text: `${why} It may or may not have taken effect.` } as const;
}

async function attempt(run: LiveRun, tool: Tool, args: Json): Promise<ToolOutcome> {
  try {
    const dueMs = run.setup.clock.nowMs() + run.callLimitMs;
    const outcome = await within(
      () => dueMs,
      run.setup,
      (context) => tool.run(args, context),
    );
    return typeof outcome === "string" ? { status: "lost", text: INTERRUPTIONS[outcome] } : outcome;
  } catch (error) {
    return { status: "error", text: messageOf(error) };
  }
}

/** Settles a lost reply where that can be done. Only a call that is known to have had no effect may be retried. */
function reconciled(run: LiveRun, call: number, tool: Tool, args: Json, outcome: ToolOutcome): ToolOutcome {
  if (outcome.status !== "lost") return outcome;
  const kind = kindOf(run.setup.policy, tool.spec);
  // What an `auto` tool does is unknown, so whether to try again is left to the model.
  if (!hasEffect(kind)) return { ...outcome, status: kind === "auto" ? "error" : "passing" };
  if (!run.setup.policy.reconcile || !tool.reconcile) return outcome;

  const result = tool.reconcile(args);
  run.supervisor.record({ type: "tool-reconciled", call, happened: result !== null });
  return result === null
    ? { status: "passing", text: `${outcome.text} It did not take effect.` }
    : { status: "ok", text: result };
}

export function successfulWrites(run: LiveRun): number {
  const specs = run.setup.task.agents.flatMap(({ tools }) => tools.map(({ spec }) => spec));
  const writers = new Set(
    specs.filter((spec) => hasEffect(kindOf(run.setup.policy, spec))).map(({ name }) => name),
  );
  const calls = eventsOf(run.supervisor.events, "tool-requested");
  return eventsOf(run.supervisor.events, "tool-returned").filter(
    ({ call, status }) => status === "ok" && writers.has(calls[call - 1]?.tool ?? ""),
  ).length;
}

export function kindOf(policy: Policy, spec: ToolSpec): ToolKind {
  return ruleFor(policy, spec.name)?.kind ?? spec.kind;
}

export function hasEffect(kind: ToolKind): boolean {
  return kind === "write" || kind === "send";
}
