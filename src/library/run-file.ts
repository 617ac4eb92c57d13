/** A library run as a Loopscope file, and back. */
import * as z from "zod";
import type { Supervisor } from "../engine/supervisor/supervisor.ts";
import { eventsOf, type EventDraft } from "../run/events.ts";
import { InputError } from "../run/input-error.ts";
import { parseJson } from "../run/json.ts";
import { LIBRARY_FORMAT, runSchema, type Run } from "../run/run.ts";
import { asTitle } from "../run/title.ts";
import { NO_ANSWER, type Answer } from "../run/values.ts";

const ENVELOPE = { format: "loopscope", version: 1 } as const;

/** The run as it stands. The run itself is left as it is, since it may go on. */
export function fileOf(supervisor: Supervisor, { id, startedAt }: Pick<Run, "id" | "startedAt">): string {
  const { events, calls, price } = supervisor;
  const request = eventsOf(events, "user-said").find(({ injected }) => !injected)?.text;
  const stamp = { atMs: events.at(-1)?.atMs ?? 0, agent: "agent" };
  const run: Run = {
    id,
    origin: "library",
    status: supervisor.stop ? "ended" : "open",
    parentRunId: null,
    title: asTitle(request?.trim() || id),
    startedAt,
    // Settings name a scenario that the app can run again, and this run has none.
    settings: null,
    source: {
      format: LIBRARY_FORMAT,
      file: "your own loop",
      id,
      success: null,
      totals: null,
      hasEstimatedCost: price !== undefined,
    },
    events: [...events, ...[...calls.held, ...endingOf(supervisor)].map((draft) => ({ ...draft, ...stamp }))],
  };
  return `${JSON.stringify({ ...ENVELOPE, runs: [run] }, null, 2)}\n`;
}

function endingOf(supervisor: Supervisor): EventDraft[] {
  const { stop, events } = supervisor;
  if (!stop?.reason) return [];
  const { reason, guard, evidence } = stop;
  const text = eventsOf(events, "model-replied").find(({ purpose }) => purpose === "forced-answer")?.text;
  const answer: Answer = text ? { kind: "partial", text, checked: false } : NO_ANSWER;
  const left = supervisor.leftAt(events.at(-1)?.atMs ?? 0);
  return [{ type: "run-ended", reason, guard, evidence, answer, success: null, left, state: null }];
}

const runFile = z.object({
  format: z.literal(ENVELOPE.format),
  version: z.literal(ENVELOPE.version),
  runs: z.tuple([runSchema.extend({ settings: z.null() })]),
});

export function readRunFile(text: string): Pick<Run, "id" | "startedAt" | "events"> {
  const file = parseJson(text);
  const { data, error } = runFile.safeParse(file);
  if (!data) {
    const place = error.issues[0]?.path.join(".");
    const cause = place ? `It differs at ${place}.` : "This is not a whole Loopscope file.";
    throw new InputError(`options.from must be the text that toFile() gave. ${cause}`);
  }
  // Zod's copy drops a key named "__proto__", which a model is free to use in its arguments.
  return { ...data.runs[0], events: (file as unknown as typeof data).runs[0].events };
}
