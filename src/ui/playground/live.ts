import { create } from "zustand";
import { realClock, type Pace } from "../../agent/clock.ts";
import type { Parentage } from "../../agent/ports.ts";
import type { Run } from "../../run/run.ts";
import { explain } from "../kit/explain.ts";
import { Gate } from "./gate.ts";

/** Playback speeds for a simulated run. `factorAt` gives the speed-up at a point in the run's virtual time. */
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
  /** A run is `pausing` until its step ends. */
  status: "idle" | "running" | "pausing" | "paused";
  streamed: string;
  speed: keyof typeof SPEEDS;
  /** Why the run could not start, or go on. */
  problem: string | null;
  /** Why the run is not being saved. */
  saveProblem: string | null;
  /** What the user should know of the link that they opened. */
  notice: string | null;
}

export const useLive = create<Live>(() => ({
  run: null,
  status: "idle",
  streamed: "",
  speed: "auto",
  problem: null,
  saveProblem: null,
  notice: null,
}));

let controls: { gate: Gate; abort: AbortController } | undefined;

/** Starts a run, or lets a paused one go on, for this many steps. */
export function play(steps = Infinity): void {
  if (!controls) return void start({ steps });
  useLive.setState({ status: "running", problem: null });
  controls.gate.allow(steps);
}

export function pause(): void {
  controls?.gate.allow(0);
  if (useLive.getState().status === "running") useLive.setState({ status: "pausing" });
}

export function stop(): void {
  controls?.abort.abort();
  controls?.gate.allow(Infinity);
}

interface Start {
  steps?: number;
  parentage?: Parentage;
  /**
   * Started by a shared link. The run plays instantly and replaces the link's history entry, so Back does not run it
   * again.
   */
  isFromLink?: boolean;
}

/** Runs the draft on screen. Returns `undefined` if the run could not start. */
export async function start({ steps = Infinity, parentage, isFromLink = false }: Start = {}): Promise<
  Run | undefined
> {
  if (controls) return undefined;
  useLive.setState({ status: "running", problem: null, notice: null });
  const gate = new Gate(steps, () => useLive.setState({ status: "paused" }));
  const abort = new AbortController();
  controls = { gate, abort };
  try {
    const { runDraft } = await import("./run-draft.ts");
    return await runDraft({
      parentage,
      isFromLink,
      gate,
      signal: abort.signal,
      pace: isFromLink ? undefined : pace,
      publish: useLive.setState,
    });
  } catch (error) {
    useLive.setState({ problem: explain(error) });
    return undefined;
  } finally {
    controls = undefined;
    useLive.setState({ status: "idle" });
  }
}

const pace: Pace = async (ms, nowMs, signal) => {
  const realMs = Math.round(ms / SPEEDS[useLive.getState().speed].factorAt(nowMs));
  if (realMs > 0) await realClock().sleep(realMs, signal);
};
