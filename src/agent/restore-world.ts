import type { RunEvent } from "../run/events.ts";
import type { Json } from "../run/json.ts";
import { INTERRUPTIONS } from "./call-tools.ts";
import { virtualClock } from "./clock.ts";
import type { Task, Tool } from "./ports.ts";

interface Attempt {
  tool: Tool | undefined;
  args: Json;
  atMs: number;
}

/**
 * Rebuilds a scenario's state for a resumed or forked run, by running each recorded tool call again at its recorded
 * time. That state lives in memory, and real tools are left out, so this has no effect outside the run.
 */
export async function restoreWorld({ agents }: Task, events: readonly RunEvent[]): Promise<void> {
  const { signal } = new AbortController();
  let attempt: Attempt | undefined;

  async function make(endMs: number, outcome: string | null) {
    const wasInterrupted = Object.values(INTERRUPTIONS).some((words) => outcome?.startsWith(words));
    if (!attempt || attempt.atMs > endMs || wasInterrupted || attempt.tool?.isReal) return;
    const clock = virtualClock(undefined, attempt.atMs);
    await attempt.tool?.run(attempt.args, { clock, signal }).catch(() => undefined);
  }

  for (const event of events) {
    if (event.type === "tool-requested") {
      const { tools = [] } = agents.find(({ name }) => name === event.agent) ?? {};
      attempt = {
        tool: tools.find(({ spec }) => spec.name === event.tool),
        args: event.args,
        atMs: event.atMs,
      };
    } else if (event.type === "tool-retried") {
      await make(event.atMs, event.message);
      attempt &&= { ...attempt, atMs: event.atMs + event.waitMs };
    } else if (event.type === "tool-returned" && event.status !== "refused") {
      await make(event.atMs, event.text);
    }
  }
}
