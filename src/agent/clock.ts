import type { CallContext, Clock } from "./ports.ts";

export function realClock(startMs = 0): Clock {
  let originMs = performance.now() - startMs;
  const nowMs = () => Math.round(performance.now() - originMs);

  function alarm(ms: number, ring: () => void) {
    const dueMs = nowMs() + ms;
    // A timer may fire a little early, and a deadline must not.
    const check = () => (nowMs() >= dueMs ? ring() : (timer = setTimeout(check, dueMs - nowMs())));
    let timer = setTimeout(check, ms);
    return () => clearTimeout(timer);
  }

  return {
    nowMs,
    alarm,
    sleep: (ms, signal) =>
      new Promise((resolve) => {
        if (signal.aborted) return resolve();
        const wake = () => {
          cancel();
          signal.removeEventListener("abort", wake);
          resolve();
        };
        const cancel = alarm(ms, wake);
        signal.addEventListener("abort", wake);
      }),
    async hold(waiting) {
      const heldAtMs = performance.now();
      const value = await waiting;
      originMs += performance.now() - heldAtMs;
      return value;
    },
  };
}

/** Spends real time on showing `ms` of virtual time. */
export type Pace = (ms: number, nowMs: number, signal: AbortSignal) => Promise<void>;

/** Time passes only where something sleeps, so a run gives the same times at any pace. */
export function virtualClock(pace?: Pace, startMs = 0): Clock {
  let nowMs = startMs;
  const alarms = new Set<{ dueMs: number; ring: () => void }>();
  return {
    nowMs: () => nowMs,
    alarm(ms, ring) {
      const alarm = { dueMs: nowMs + ms, ring };
      alarms.add(alarm);
      return () => alarms.delete(alarm);
    },
    async sleep(ms, signal) {
      const untilMs = Math.min(nowMs + ms, ...[...alarms].map(({ dueMs }) => dueMs));
      await pace?.(untilMs - nowMs, nowMs, signal);
      if (signal.aborted) return;
      nowMs = untilMs;
      for (const alarm of alarms) if (alarm.dueMs <= nowMs) alarm.ring();
    },
    hold: (waiting) => waiting,
  };
}

export type Interruption = "timed-out" | "cancelled";

/**
 * Aborts `work` when it is due or the run is cancelled, and does not wait for it to notice. `dueMs` gives a time on the
 * clock, which may move later while the work goes on.
 */
export async function within<Value>(
  dueMs: () => number,
  { clock, signal }: CallContext,
  work: (context: CallContext) => Promise<Value>,
): Promise<Value | Interruption> {
  if (signal.aborted) return "cancelled";
  const abort = new AbortController();
  let interrupt: (why: Interruption) => void;
  const interrupted = new Promise<Interruption>((resolve) => (interrupt = resolve));
  const halt = (why: Interruption) => {
    interrupt(why);
    abort.abort();
  };
  const onCancel = () => halt("cancelled");
  let clearAlarm: () => void;
  const setAlarm = () => (clearAlarm = clock.alarm(Math.max(0, dueMs() - clock.nowMs()), ring));
  const ring = () => (dueMs() > clock.nowMs() ? setAlarm() : halt("timed-out"));
  clearAlarm = setAlarm();
  signal.addEventListener("abort", onCancel);
  try {
    return await Promise.race([interrupted, work({ clock, signal: abort.signal })]);
  } finally {
    clearAlarm();
    signal.removeEventListener("abort", onCancel);
  }
}

export function backOffMs(retry: number): number {
  return Math.min(1000 * 2 ** (retry - 1), 30_000);
}
