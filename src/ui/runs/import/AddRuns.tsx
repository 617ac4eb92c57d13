import { useState } from "react";
import { Button } from "../../kit/Button.tsx";
import { Field, TextArea, TextInput } from "../../kit/Controls.tsx";
import { DropZone } from "../../kit/DropZone.tsx";
import { FileButton } from "../../kit/FileButton.tsx";
import { Cluster, Disclosure } from "../../kit/Layout.tsx";
import { Hint } from "../../kit/Text.tsx";
import { collectionPath, navigate } from "../../routing.ts";
import { RealRunsButton } from "../RealRuns.tsx";
import { startImport, useImportJob } from "./import-job.ts";
import { collectionOf } from "./import-status.ts";
import type { NamedFile } from "./import.worker.ts";
import { namedFiles } from "./named-files.ts";

const isOnList = () => /^#\/runs(?:\?|$)/.test(location.hash);

/** The ways to open traces. The list shows how the import goes. */
export function AddRuns({ onStart }: { onStart?: () => void }) {
  const isWorking = useImportJob(({ job }) => job?.state === "working");
  const [name, setName] = useState("");
  const [pasted, setPasted] = useState("");

  async function start(files: NamedFile[]) {
    onStart?.();
    if (!isOnList()) navigate("/runs");
    await startImport(files, { collection: name.trim() || nameFor(files), isTyped: name.trim() !== "" });
    const status = useImportJob.getState().job?.status;
    if (status && status.added + status.replaced > 0 && isOnList())
      navigate(collectionPath("runs", collectionOf(status)));
  }
  const take = (files: File[]) => void start(namedFiles(files));

  if (isWorking) return <Hint>An import is under way. Wait for it, or cancel it.</Hint>;
  return (
    <>
      <DropZone label="Drop trace files or a folder. They stay on this device." onFiles={take}>
        <FileButton multiple onFiles={take}>
          Choose files
        </FileButton>
        <FileButton folder onFiles={take}>
          Choose a folder
        </FileButton>
      </DropZone>
      <Field label="Collection name">
        <TextInput placeholder="the file's or folder's name" value={name} onChange={setName} />
      </Field>
      <div>
        <Disclosure summary="Paste a trace">
          <Field label="Trace as JSON">
            <TextArea value={pasted} onChange={setPasted} />
          </Field>
          <Cluster>
            <Button onClick={() => void start([{ name: "Pasted", file: new Blob([pasted]) }])}>
              Import this text
            </Button>
          </Cluster>
        </Disclosure>
        <Disclosure summary="Which formats it reads">
          <Hint>
            It reads ATIF, OpenAI and Anthropic messages, Claude Code, Codex, Gemini CLI, opencode, Cline,
            Inspect, OpenTelemetry, OpenInference, Langfuse, LangSmith, SWE-agent, mini-swe-agent, the AI SDK,
            OpenAI Agents, Pydantic AI, LangChain, Strands, smolagents, Google ADK and Loopscope's own files,
            also as .gz or .zst.
          </Hint>
        </Disclosure>
      </div>
      <Cluster>
        <Hint>No traces at hand?</Hint>
        <RealRunsButton onDone={onStart} />
      </Cluster>
    </>
  );
}

function nameFor([first, ...others]: NamedFile[]): string {
  const [top = "Imported", ...inside] = first?.name.split("/") ?? [];
  return others.length === 0 || inside.length > 0 ? top : `${top} and ${others.length} more`;
}
