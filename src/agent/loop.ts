import type { RunEvent } from "../run/events.ts";
import { considerAnswer } from "./answer.ts";
import { callModel } from "./call-model.ts";
import { callTools, successfulWrites } from "./call-tools.ts";
import { withForcedAnswer } from "./forced-answer.ts";
import { LiveRun, type Ending, type LoopSetup } from "./live-run.ts";
import { restoreWorld } from "./restore-world.ts";

/** Runs a task to its end. A stop, a fault and a cancellation are all outcomes, never exceptions. */
export async function runLoop(setup: LoopSetup): Promise<RunEvent[]> {
  const run = new LiveRun(setup);
  let end = await begin(run);
  while (!end) {
    const otherModel = setup.beforeStep && (await setup.clock.hold(setup.beforeStep()));
    if (otherModel) run.changeModel(otherModel);
    end = run.stopped ?? (await step(run)) ?? measure(run) ?? (await reflect(run));
  }
  finish(run, await withForcedAnswer(run, end));
  setup.task.close?.();
  return run.supervisor.events;
}

async function begin(run: LiveRun): Promise<Ending | undefined> {
  const { task, parentage } = run.setup;
  if (!parentage) {
    run.supervisor.record({ type: "user-said", text: task.request, injected: false });
    return measure(run);
  }
  await restoreWorld(task, parentage.events);
  if (parentage.opening) run.supervisor.record({ type: "user-said", ...parentage.opening });
  return undefined;
}

async function step(run: LiveRun): Promise<Ending | undefined> {
  const reply = await callModel(run, run.supervisor.step);
  if ("reason" in reply) return reply;
  return reply.calls.length > 0 ? callTools(run, reply) : considerAnswer(run, reply);
}

function measure(run: LiveRun): Ending | undefined {
  const { task } = run.setup;
  if (task.measure) run.supervisor.record({ type: "measured", measure: task.measure() });
  return run.stopped;
}

async function reflect(run: LiveRun): Promise<Ending | undefined> {
  const { supervisor } = run;
  if (!supervisor.reflection) return undefined;
  const reply = await callModel(run, supervisor.reflection);
  if ("reason" in reply) return reply;
  return supervisor.endReflection() ? undefined : step(run);
}

function finish(run: LiveRun, end: Ending): void {
  const { task } = run.setup;
  const { text } = end.answer;
  run.supervisor.record({
    type: "run-ended",
    ...end,
    success: task.check ? text !== null && task.check(text).passed : null,
    left: run.supervisor.left,
    state: task.snapshot ? { version: successfulWrites(run), snapshot: task.snapshot() } : null,
  });
}
