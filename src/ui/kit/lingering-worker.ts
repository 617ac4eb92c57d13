import { wrap, type Remote } from "comlink";
import { failureOf } from "./in-worker.ts";

/** Users often open a run and come straight back, so the worker and what it has loaded are kept for this long. */
const LINGER_MS = 120_000;

/** A worker that starts on first use, and outlives its screen for a while. Its `rest` must stop the work in hand. */
export function lingeringWorker<Api extends { rest: () => void }>(start: () => Worker) {
  let running: { worker: Worker; remote: Remote<Api> } | undefined;
  let closing: ReturnType<typeof setTimeout> | undefined;

  function remoteOf(): Remote<Api> {
    if (!running) {
      const worker = start();
      const failure = failureOf(worker);
      // The next question starts another worker, which may load once the connection is back.
      failure.catch(() => running?.worker === worker && (running = undefined));
      running = { worker, remote: failingWith(failure, wrap<Api>(worker)) };
    }
    return running.remote;
  }

  /** Stops the work in hand. A worker that has failed has none. */
  function rest(): void {
    (running?.remote as Remote<{ rest: () => void }> | undefined)?.rest().catch(() => undefined);
  }

  /** Keeps the worker while a screen is shown. Gives the function that stops its work, and later frees its memory. */
  function hold(): () => void {
    clearTimeout(closing);
    // It starts while the runs are being listed.
    remoteOf();
    return () => {
      rest();
      closing = setTimeout(() => {
        running?.worker.terminate();
        running = undefined;
      }, LINGER_MS);
    };
  }
  return [remoteOf, hold, rest] as const;
}

/** A worker that has failed answers nothing, so each call also waits for that failure. */
function failingWith<Api>(failure: Promise<never>, remote: Remote<Api>): Remote<Api> {
  const methods = remote as Record<string | symbol, (...args: unknown[]) => Promise<unknown>>;
  return new Proxy(remote as object, {
    get:
      (_, name) =>
      (...args: unknown[]) =>
        Promise.race([methods[name]?.(...args), failure]),
  }) as Remote<Api>;
}
