/** The worker's side of a `WorkerClient`. */
import { expose, type Endpoint } from "comlink";
import type { Pause } from "../../analysis/tune/pausing.ts";
import { pauseEvery } from "./pause.ts";

/** What a worker has while it answers one question. */
export interface Job {
  /** Long work awaits this often. It throws once the question is cancelled. */
  pause: Pause;
  /** Calls the asker's `onProgress`. */
  report: (progress: unknown) => void;
}

export type WorkerApi = Record<string, (...args: never[]) => unknown>;

export interface Server {
  answer(id: number, name: string, args: never[], report: Job["report"]): Promise<unknown>;
  cancel(id: number): void;
}

/** How long work runs before it yields, and so the longest that a new question waits. */
const SLICE_MS = 10;

export function serve(apiFor: (task: Job) => WorkerApi, endpoint?: Endpoint): void {
  const underWay = new Map<number, AbortController>();
  const server: Server = {
    async answer(id, name, args, report) {
      const controller = new AbortController();
      underWay.set(id, controller);
      try {
        // The first pause lets a question that is already cancelled end before it begins.
        await pauseEvery(-1, controller.signal)();
        return await apiFor({ pause: pauseEvery(SLICE_MS, controller.signal), report })[name]?.(...args);
      } finally {
        underWay.delete(id);
      }
    },
    cancel: (id) => underWay.get(id)?.abort(),
  };
  expose(server, endpoint);
}
