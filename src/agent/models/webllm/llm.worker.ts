/** Only this worker imports WebLLM's code, which is megabytes long and does not tree-shake. */
import { MLCEngine } from "@mlc-ai/web-llm";
import { expose } from "comlink";
import { workerApi } from "./worker-api.ts";

expose(workerApi(new MLCEngine(), self.caches));
