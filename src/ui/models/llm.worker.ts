/** Only this worker imports WebLLM's code, which is megabytes long and does not tree-shake. */
import { MLCEngine } from "@mlc-ai/web-llm";
import { workerApi } from "../../agent/models/webllm/worker-api.ts";
import { serve } from "../kit/worker-server.ts";

serve(workerApi(new MLCEngine(), self.caches));
