import type { Pause } from "../../analysis/tune/pausing.ts";

/** For long work, which awaits it often. Once a slice of time is used, it lets other tasks run, and may be cancelled. */
export function pauseEvery(sliceMs: number, signal?: AbortSignal): Pause {
  let dueMs = performance.now() + sliceMs;
  async function giveWay(): Promise<undefined> {
    await nextTask();
    signal?.throwIfAborted();
    dueMs = performance.now() + sliceMs;
  }
  return () => (signal?.aborted || performance.now() > dueMs ? giveWay() : undefined);
}

/** On the page's thread, a slice must be short enough for the page to go on drawing. */
export function pauseForPage(): () => Promise<undefined> {
  const pause = pauseEvery(30);
  return async () => pause();
}

/** A timer would do, but browsers hold each one in a chain back by 4 ms. */
function nextTask(): Promise<undefined> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.addEventListener("message", () => {
      port1.close();
      resolve(undefined);
    });
    port1.start();
    port2.postMessage(null);
  });
}
