import { lingeringWorker } from "../kit/lingering-worker.ts";
import type { LoopsWorker } from "./loops.worker.ts";

export const [loopsWorker, holdLoopsWorker, restLoopsWorker] = lingeringWorker<LoopsWorker>(
  () => new Worker(new URL("./loops.worker.ts", import.meta.url), { type: "module" }),
);
