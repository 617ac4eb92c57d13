import { skipToken, useQuery } from "@tanstack/react-query";
import { variantOf, WEBLLM_MODELS, type WebLlmName } from "../../agent/models/webllm/catalogue.ts";
import { Button } from "../kit/Button.tsx";
import { Field, Select } from "../kit/Controls.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Progress } from "../kit/Progress.tsx";
import { Failure, Hint, Problem } from "../kit/Text.tsx";
import { useModelChoice } from "./model-choice.ts";
import { webLlmDownloads, deleteWebLlm, loadWebLlm, probeGpu, unloadWebLlm, useWebLlm } from "./webllm.ts";

const DOWNLOAD_NOTES = { none: "", partial: ", partly downloaded", whole: ", downloaded" };

export function WebLlmFields() {
  const name = useModelChoice((choice) => choice.webLlm);
  const { loaded, progress, problem } = useWebLlm();
  const gpu = useQuery({ queryKey: ["webllm", "gpu"], queryFn: probeGpu, staleTime: Infinity });
  const hasF16 = gpu.data?.hasF16;
  const downloads = useQuery({
    queryKey: ["webllm", "downloads"],
    queryFn: hasF16 === undefined ? skipToken : () => webLlmDownloads(hasF16),
  });

  if (gpu.error) return <NoGpu reason={gpu.error.message} />;
  if (downloads.error) return <Failure error={downloads.error} />;
  if (hasF16 === undefined || !downloads.data) return <Hint>Checking this device…</Hint>;

  const sizeOf = (model: WebLlmName) => `${(variantOf(model, hasF16).memoryMb / 1000).toFixed(1)} GB`;
  const download = downloads.data.get(name);
  return (
    <>
      <Field label="WebLLM model">
        <Select
          value={name}
          disabled={progress !== null}
          onChange={(webLlm) => useModelChoice.setState({ webLlm })}
        >
          {(Object.keys(WEBLLM_MODELS) as WebLlmName[]).map((model) => (
            <option key={model} value={model}>
              {model.replace("-Instruct", "")}, {sizeOf(model)}
              {DOWNLOAD_NOTES[downloads.data.get(model) ?? "none"]}
            </option>
          ))}
        </Select>
      </Field>
      {progress ? (
        <Progress label={progress.text} share={progress.share} onCancel={() => void unloadWebLlm()} />
      ) : (
        <>
          <Hint>
            {loaded === name ? "Loaded. It runs" : "It runs"} on this device as {hasF16 ? "f16" : "f32"}, in{" "}
            {sizeOf(name)} of GPU memory.
            {download !== "whole" &&
              " Loading it downloads up to that much from huggingface.co and GitHub, and keeps it in this browser."}
          </Hint>
          <Cluster>
            {loaded !== name && (
              <Button onClick={() => void loadWebLlm(name, hasF16)}>
                {download === "whole" ? "Load" : "Download and load"}
              </Button>
            )}
            {download !== "none" && (
              <Button onClick={() => void deleteWebLlm(name, hasF16)}>Delete download</Button>
            )}
          </Cluster>
        </>
      )}
      {problem && <Problem>{problem}</Problem>}
    </>
  );
}

function NoGpu({ reason }: { reason: string }) {
  return (
    <>
      <Problem>{reason} The other models work without it.</Problem>
      <Cluster>
        <Button onClick={() => useModelChoice.setState({ kind: "simulated" })}>Simulated</Button>
        <Button onClick={() => useModelChoice.setState({ kind: "ollama" })}>A local server</Button>
        <Button onClick={() => useModelChoice.setState({ kind: "openai" })}>Your API key</Button>
      </Cluster>
    </>
  );
}
