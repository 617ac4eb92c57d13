import { proxy, wrap, type Remote } from "comlink";
import type { Server, WorkerApi } from "./worker-server.ts";

interface Question<Progress> {
  /** Cancels it. The answer then rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

type Asked<Api extends WorkerApi> = {
  [Name in keyof Api]: (...args: Parameters<Api[Name]>) => Promise<Awaited<ReturnType<Api[Name]>>>;
};

/** For a worker that holds what a screen has loaded. Users often open a run and come straight back. */
export const LINGER_MS = 120_000;

const NOT_LOADED = "A part of the app could not be loaded. Once you are online, reload the page.";

/** A worker that starts when it is first needed, and ends `lingerMs` after its last question is answered or cancelled. */
export class WorkerClient<Api extends WorkerApi> {
  readonly #start: () => Worker;
  readonly #lingerMs: number;
  /** `ended` is aborted with the reason why the worker will answer no more. */
  #running: { worker: Worker; server: Remote<Server>; ended: AbortController } | undefined;
  #closing: ReturnType<typeof setTimeout> | undefined;
  #holders = 0;
  #questions = 0;

  constructor(start: () => Worker, lingerMs = 0) {
    this.#start = start;
    this.#lingerMs = lingerMs;
  }

  /** The worker's functions, as in `client.ask({ signal }).judge(policy)`. */
  ask<Progress = number>(question: Question<Progress> = {}): Asked<Api> {
    const get =
      (_: object, name: string) =>
      (...args: never[]) =>
        this.#ask(name, args, question);
    return new Proxy({}, { get }) as Asked<Api>;
  }

  /** Starts the worker, and keeps it until the returned function is called. */
  readonly hold = (): (() => void) => {
    clearTimeout(this.#closing);
    this.#connect();
    this.#holders += 1;
    return () => {
      if ((this.#holders -= 1) > 0 || this.#lingerMs === Infinity) return;
      if (this.#lingerMs === 0) this.end();
      else this.#closing = setTimeout(() => this.end(), this.#lingerMs);
    };
  };

  /** Open questions reject with `why`. The next question starts another worker. */
  end(why?: Error): void {
    const running = this.#running;
    this.#running = undefined;
    running?.worker.terminate();
    running?.ended.abort(why);
  }

  #connect() {
    if (this.#running) return this.#running;
    const worker = this.#start();
    worker.addEventListener(
      "error",
      () => this.#running?.worker === worker && this.end(new Error(NOT_LOADED)),
    );
    return (this.#running = { worker, server: wrap<Server>(worker), ended: new AbortController() });
  }

  #ask<Progress>(name: string, args: never[], { signal, onProgress }: Question<Progress>): Promise<unknown> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const release = this.hold();
      const { server, ended } = this.#connect();
      const id = (this.#questions += 1);
      const closed = new AbortController();
      const closeWith = (settle: (value: unknown) => void) => (value: unknown) => {
        if (closed.signal.aborted) return;
        closed.abort();
        settle(value);
        release();
      };
      const cancel = (reason: unknown) => {
        void server.cancel(id);
        closeWith(reject)(reason);
      };
      for (const stop of [signal, ended.signal])
        stop?.addEventListener("abort", () => cancel(stop.reason), closed);
      // Reports travel on a channel of their own, so the last can arrive after the answer.
      const report = proxy((progress: unknown) => {
        if (!closed.signal.aborted) onProgress?.(progress as Progress);
      });
      server.answer(id, name, args, report).then(closeWith(resolve), closeWith(reject));
    });
  }
}
