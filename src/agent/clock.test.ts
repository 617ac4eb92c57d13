import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { realClock, within } from "./clock.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

it("leaves a pause out of the run's time", async () => {
  const clock = realClock();
  await vi.advanceTimersByTimeAsync(100);
  const held = clock.hold(new Promise((resolve) => setTimeout(resolve, 5000)));
  await vi.advanceTimersByTimeAsync(5000);
  await held;
  expect(clock.nowMs()).toBe(100);
});

it("gives up on work that ignores its signal", async () => {
  const outcome = within(
    () => 50,
    { clock: realClock(), signal: new AbortController().signal },
    () => new Promise(() => {}),
  );
  await vi.advanceTimersByTimeAsync(50);
  expect(await outcome).toBe("timed-out");
});
