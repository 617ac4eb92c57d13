/** The only module that imports WebLLM's code, which is megabytes long and does not tree-shake. */
import {
  deleteModelAllInfoInCache,
  hasModelInCache,
  MLCEngine,
  type InitProgressReport,
} from "@mlc-ai/web-llm";
import { expose } from "comlink";
import { generatorOn } from "./generator.ts";

const engine = new MLCEngine();

const api = {
  ...generatorOn(engine),
  isCached: (id: string) => hasModelInCache(id),
  remove: (id: string) => deleteModelAllInfoInCache(id),
  load(id: string, onProgress: (report: InitProgressReport) => void) {
    engine.setInitProgressCallback(onProgress);
    return engine.reload(id);
  },
};

export type LlmWorker = typeof api;

expose(api);
