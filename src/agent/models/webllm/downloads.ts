/** What WebLLM keeps in the browser's caches. Its own functions cannot see a download that was cut short. */
import { hasModelInCache, prebuiltAppConfig } from "@mlc-ai/web-llm";

export type Download = "none" | "partial" | "whole";

export async function downloadOf(id: string, caches: CacheStorage): Promise<Download> {
  if (await hasModelInCache(id)) return "whole";
  return (await cachedFiles(id, caches)).some(({ isShared }) => !isShared) ? "partial" : "none";
}

export async function deleteDownload(id: string, caches: CacheStorage): Promise<void> {
  await Promise.all((await cachedFiles(id, caches)).map(({ cache, request }) => cache.delete(request)));
}

/** A model's weights and settings, and its compiled code, which models of one family share. */
async function cachedFiles(id: string, caches: CacheStorage) {
  const record = prebuiltAppConfig.model_list.find((model) => model.model_id === id);
  const files = [];
  for (const name of ["webllm/model", "webllm/config", "webllm/wasm"]) {
    const cache = await caches.open(name);
    for (const request of await cache.keys()) {
      const isShared = request.url === record?.model_lib;
      if (isShared || request.url.startsWith(`${record?.model}/`)) files.push({ cache, request, isShared });
    }
  }
  return files;
}
