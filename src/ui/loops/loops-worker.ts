import { LINGER_MS, WorkerClient } from "../kit/worker-client.ts";
import type { LoopsApi } from "./loops.worker.ts";

export const loopsWorker = new WorkerClient<LoopsApi>(
  () => new Worker(new URL("./loops.worker.ts", import.meta.url), { type: "module" }),
  LINGER_MS,
);
