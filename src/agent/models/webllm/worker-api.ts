import type { InitProgressReport, MLCEngine } from "@mlc-ai/web-llm";
import { deleteDownload, downloadOf } from "./downloads.ts";
import { generatorOn } from "./generator.ts";

/** What the page can ask of WebLLM's worker. */
export function workerApi(engine: MLCEngine, caches: CacheStorage) {
  return {
    ...generatorOn(engine),
    downloadOf: (id: string) => downloadOf(id, caches),
    deleteDownload: (id: string) => deleteDownload(id, caches),
    load(id: string, onProgress: (report: InitProgressReport) => void) {
      engine.setInitProgressCallback(onProgress);
      return engine.reload(id);
    },
  };
}

export type LlmWorker = ReturnType<typeof workerApi>;
