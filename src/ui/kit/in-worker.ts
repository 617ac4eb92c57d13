/** Gives what `ask` gives, or nothing where `signal` aborts first. Either way the worker is ended. */
export async function inWorker<Answer>(
  worker: Worker,
  signal: AbortSignal,
  ask: () => Promise<Answer>,
): Promise<Answer | undefined> {
  const aborted = new Promise<undefined>((resolve) =>
    signal.addEventListener("abort", () => resolve(undefined)),
  );
  try {
    return await Promise.race([ask(), aborted, failureOf(worker)]);
  } finally {
    worker.terminate();
  }
}

/** Rejects if the worker's code cannot be fetched, or throws outside any question. */
export function failureOf(worker: Worker): Promise<never> {
  return new Promise((_, reject) => {
    worker.addEventListener("error", () =>
      reject(new Error("A part of the app could not be loaded. Once you are online, reload the page.")),
    );
  });
}
