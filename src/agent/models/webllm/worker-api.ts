import type { ChatCompletionRequestStreaming, InitProgressReport, MLCEngine } from "@mlc-ai/web-llm";
import { deleteDownload, downloadOf } from "./downloads.ts";
import { generatorOn } from "./generator.ts";

/** What the page can ask of WebLLM's worker. */
export function workerApi(engine: MLCEngine, caches: CacheStorage) {
  const generator = generatorOn(engine);
  return ({ report }: { report: (progress: string | InitProgressReport) => void }) => ({
    generate: (id: string, request: ChatCompletionRequestStreaming) =>
      generator.generate(id, request, report),
    interrupt: (id: string) => generator.interrupt(id),
    downloadOf: (id: string) => downloadOf(id, caches),
    deleteDownload: (id: string) => deleteDownload(id, caches),
    load(id: string) {
      engine.setInitProgressCallback(report);
      return engine.reload(id);
    },
  });
}

export type LlmApi = ReturnType<ReturnType<typeof workerApi>>;
