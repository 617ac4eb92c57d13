import { create } from "zustand";
import { realClock, type Pace } from "../../loop/clock.ts";
import { runScenario } from "../../scenarios/run-scenario.ts";
import { RunWriter } from "../../storage/run-writer.ts";
import type { RunEvent } from "../../trace/events.ts";
import type { Run, RunHeader } from "../../trace/run.ts";
import { messageOf } from "../../trace/words.ts";
import { refreshRunList } from "../queries.ts";
import { useDraft } from "./draft.ts";
import { Gate } from "./gate.ts";
import { goTo } from "./link.ts";
import { createChosenModel } from "./model-choice.ts";

/** How much faster than life a simulated run plays, by how far it has come. */
export const SPEEDS = {
  // A minute plays in five seconds, and forty minutes in twenty.
  auto: { label: "Speed auto", factorAt: (nowMs: number) => 10 + nowMs / 6500 },
  "1x": { label: "Speed 1×", factorAt: () => 1 },
  "4x": { label: "Speed 4×", factorAt: () => 4 },
  "120x": { label: "Speed 120×", factorAt: () => 120 },
  instant: { label: "Instant", factorAt: () => Infinity },
};

interface Live {
  /** The run in progress, or the last one that this tab made. */
  run: Run | null;
  status: "idle" | "running" | "paused";
  streamed: string;
  speed: keyof typeof SPEEDS;
  /** Why the run could not start. */
  problem: string | null;
  /** Why the run is not being saved. */
  saveProblem: string | null;
}

export const useLive = create<Live>(() => ({
  run: null,
  status: "idle",
  streamed: "",
  speed: "auto",
  problem: null,
  saveProblem: null,
}));

/** Events can come far faster than a screen is drawn. */
const REDRAW_MS = 80;

let controls: { gate: Gate; abort: AbortController } | undefined;

/** Starts a run, or lets a paused one go on, for this many steps. */
export function play(steps = Infinity): void {
  useLive.setState({ status: "running" });
  if (controls) controls.gate.allow(steps);
  else void runDraft(steps);
}

export function pause(): void {
  controls?.gate.allow(0);
}

export function stop(): void {
  controls?.abort.abort();
  controls?.gate.allow(Infinity);
}

async function runDraft(steps: number): Promise<void> {
  const gate = new Gate(steps, () => useLive.setState({ status: "paused" }));
  const abort = new AbortController();
  controls = { gate, abort };
  useLive.setState({ problem: null, saveProblem: null, streamed: "" });

  const events: RunEvent[] = [];
  let started: { header: RunHeader; writer: RunWriter } | undefined;
  let redraw: ReturnType<typeof setTimeout> | undefined;
  const publish = () => {
    redraw = undefined;
    if (started) useLive.setState({ run: { ...started.header, events } });
  };
  const save = () =>
    started?.writer.save(events).then(
      () => useLive.setState({ saveProblem: null }),
      (error: unknown) => useLive.setState({ saveProblem: messageOf(error) }),
    );

  try {
    const { choice, ...draft } = useDraft.getState();
    await runScenario(
      { ...draft, ...choice, model: await createChosenModel() },
      {
        signal: abort.signal,
        pace,
        onStart(header) {
          started = { header, writer: new RunWriter(header) };
          publish();
          goTo({}, header.id);
        },
        onEvent(event) {
          events.push(event);
          if (event.type === "model-requested") useLive.setState({ streamed: "" });
          redraw ??= setTimeout(publish, REDRAW_MS);
        },
        onText: (streamed) => useLive.setState({ streamed }),
        async beforeStep() {
          await save();
          await gate.pass();
        },
      },
    );
  } catch (error) {
    useLive.setState({ problem: messageOf(error) });
  }

  clearTimeout(redraw);
  await save();
  started?.writer.close();
  controls = undefined;
  publish();
  useLive.setState({ status: "idle" });
  await refreshRunList();
}

const pace: Pace = async (ms, nowMs, signal) => {
  const realMs = Math.round(ms / SPEEDS[useLive.getState().speed].factorAt(nowMs));
  if (realMs > 0) await realClock().sleep(realMs, signal);
};
