/** The page's side of the WebLLM worker. Nothing here downloads a model unless `loadWebLlm` is called. */
import { create } from "zustand";
import { variantOf, WEBLLM_MODELS, type WebLlmName } from "../../agent/models/webllm/catalogue.ts";
import type { Download } from "../../agent/models/webllm/downloads.ts";
import type { WebLlmSettings } from "../../agent/models/webllm/webllm-model.ts";
import type { LlmApi } from "../../agent/models/webllm/worker-api.ts";
import type { Model } from "../../agent/ports.ts";
import { InputError } from "../../run/input-error.ts";
import { messageOf } from "../../run/words.ts";
import { WorkerClient } from "../kit/worker-client.ts";
import { queryClient } from "../queries.ts";

interface WebLlmState {
  loaded: WebLlmName | null;
  /** The share starts again from 0 in each phase of loading. */
  progress: { share: number; text: string } | null;
  problem: string | null;
}

const IDLE: WebLlmState = { loaded: null, progress: null, problem: null };
export const useWebLlm = create(() => IDLE);

class Unloaded extends Error {
  override message = "The model was unloaded.";
}

/** The worker holds the model, so it lives until the model is unloaded. */
const worker = new WorkerClient<LlmApi>(
  () => new Worker(new URL("./llm.worker.ts", import.meta.url), { type: "module" }),
  Infinity,
);

interface Gpu {
  requestAdapter(): Promise<{ features: ReadonlySet<string> } | null>;
}

/** Throws, with the reason, where this browser cannot run WebLLM. */
export async function probeGpu(): Promise<{ hasF16: boolean }> {
  const { gpu } = navigator as { gpu?: Gpu };
  if (!isSecureContext)
    throw new Error("WebLLM needs WebGPU, which browsers offer only over HTTPS or on localhost.");
  if (!gpu) throw new Error("WebLLM needs WebGPU, which this browser does not have.");
  const adapter = await gpu.requestAdapter();
  if (!adapter)
    throw new Error("WebLLM needs WebGPU, and this browser found no graphics adapter that it may use.");
  return { hasF16: adapter.features.has("shader-f16") };
}

export async function webLlmDownloads(hasF16: boolean): Promise<Map<WebLlmName, Download>> {
  const entries = (Object.keys(WEBLLM_MODELS) as WebLlmName[]).map(
    async (name) => [name, await worker.ask().downloadOf(variantOf(name, hasF16).id)] as const,
  );
  return new Map(await Promise.all(entries));
}

function refreshDownloads(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ["webllm", "downloads"] });
}

export async function loadWebLlm(name: WebLlmName, hasF16: boolean): Promise<void> {
  useWebLlm.setState({ ...IDLE, progress: { share: 0, text: "Starting…" } });
  const onProgress = ({ progress: share, text }: { progress: number; text: string }) =>
    useWebLlm.setState({ progress: { share, text } });
  try {
    await worker.ask({ onProgress }).load(variantOf(name, hasF16).id);
    useWebLlm.setState({ ...IDLE, loaded: name });
  } catch (error) {
    if (error instanceof Unloaded) return;
    const advice =
      "Check that huggingface.co and raw.githubusercontent.com can be reached and that there is room on the disk and the GPU, then try again.";
    useWebLlm.setState({
      ...IDLE,
      problem: `${name} could not be loaded. ${advice} WebLLM said: ${messageOf(error)}`,
    });
  }
  await refreshDownloads();
}

/** Ending the worker is the one sure way to stop a download and to free the GPU. */
export async function unloadWebLlm(problem: string | null = null): Promise<void> {
  worker.end(new Unloaded());
  useWebLlm.setState({ ...IDLE, problem });
  await refreshDownloads();
}

export async function deleteWebLlm(name: WebLlmName, hasF16: boolean): Promise<void> {
  if (useWebLlm.getState().loaded === name) await unloadWebLlm();
  await worker
    .ask()
    .deleteDownload(variantOf(name, hasF16).id)
    .catch((error: unknown) =>
      useWebLlm.setState({ problem: `${name} could not be deleted: ${messageOf(error)}` }),
    );
  await refreshDownloads();
}

export async function loadedWebLlm(settings: WebLlmSettings & { name: WebLlmName }): Promise<Model> {
  const { name } = settings;
  const isLoaded = () => useWebLlm.getState().loaded === name;
  if (!isLoaded()) {
    await probeGpu();
    throw new InputError(`${name} is not loaded. Load it under Model first, or choose another model.`);
  }
  const { webLlmModel } = await import("../../agent/models/webllm/webllm-model.ts");
  return webLlmModel(
    { ...settings, onBroken: (problem) => isLoaded() && void unloadWebLlm(problem) },
    {
      generate: (id, request, onText) =>
        isLoaded()
          ? worker.ask({ onProgress: onText }).generate(id, request)
          : Promise.reject(new Unloaded()),
      interrupt: async (id) => (isLoaded() ? worker.ask().interrupt(id) : undefined),
    },
  );
}
