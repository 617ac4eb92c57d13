import { useState } from "react";
import { passedOverLines } from "../../../formats/import/trace-file.ts";
import { plural } from "../../../run/words.ts";
import { Button } from "../../kit/Button.tsx";
import { Card } from "../../kit/Card.tsx";
import { Field, TextArea, TextInput } from "../../kit/Controls.tsx";
import { DropZone } from "../../kit/DropZone.tsx";
import { FileButton } from "../../kit/FileButton.tsx";
import { Cluster, Disclosure } from "../../kit/Layout.tsx";
import { Progress } from "../../kit/Progress.tsx";
import { Hint, Problem } from "../../kit/Text.tsx";
import { collectionPath, navigate } from "../../routing.ts";
import { cancelImport, startImport, useImportJob, type ImportJob } from "./import-job.ts";
import { collectionOf } from "./import-status.ts";
import type { NamedFile } from "./import.worker.ts";
import { namedFiles } from "./named-files.ts";
import { SpendingOffer } from "./SpendingOffer.tsx";

const MOST_PROBLEMS = 20;

export function ImportCard({ onImported }: { onImported: (collection: string | null) => void }) {
  const { job } = useImportJob();
  const [name, setName] = useState("");
  const [pasted, setPasted] = useState("");

  async function start(files: NamedFile[]) {
    await startImport(files, { collection: name.trim() || nameFor(files), isTyped: name.trim() !== "" });
    const status = useImportJob.getState().job?.status;
    if (status && status.added + status.replaced > 0) onImported(collectionOf(status));
  }
  const take = (files: File[]) => void start(namedFiles(files));

  return (
    <Card title="Open your traces">
      {job?.state === "working" ? (
        <Progress label={`Reading… ${countsOf(job)}`} share={job.status.share} onCancel={cancelImport} />
      ) : (
        <>
          <Field label="Collection name">
            <TextInput placeholder="the file's or folder's name" value={name} onChange={setName} />
          </Field>
          <DropZone label="Drop trace files or a folder. They stay on this device." onFiles={take}>
            <FileButton multiple onFiles={take}>
              Choose files
            </FileButton>
            <FileButton folder onFiles={take}>
              Choose a folder
            </FileButton>
          </DropZone>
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
        </>
      )}
      <output aria-label="Import">
        {job &&
          job.state !== "working" &&
          `${job.state === "cancelled" ? "Cancelled. " : ""}${countsOf(job)}`}
      </output>
      {job && job.state !== "working" && job.status.added + job.status.replaced > 0 && (
        <Button look="primary" onClick={() => navigate(collectionPath("loops", collectionOf(job.status)))}>
          See their loops
        </Button>
      )}
      {job?.status.spending && <SpendingOffer spending={job.status.spending} />}
      {job && passedOverLines(job.status.passedOver).map((line) => <Hint key={line}>{line}</Hint>)}
      {job?.failure && <Problem>The import stopped: {job.failure}</Problem>}
      {job?.status.problems.slice(0, MOST_PROBLEMS).map(({ file, message }, place) => (
        <Problem key={place}>
          <b>{file}</b>: {message}
        </Problem>
      ))}
      {job && job.status.problems.length > MOST_PROBLEMS && (
        <Hint>And {plural(job.status.problems.length - MOST_PROBLEMS, "more problem")}.</Hint>
      )}
      <Hint>
        It reads ATIF, OpenAI and Anthropic messages, Claude Code, Codex, Gemini CLI, opencode, Cline,
        Inspect, OpenTelemetry, OpenInference, Langfuse, LangSmith, SWE-agent, mini-swe-agent, the AI SDK,
        OpenAI Agents, Pydantic AI, LangChain, Strands, smolagents, Google ADK and Loopscope's own files, also
        as .gz or .zst.
      </Hint>
    </Card>
  );
}

function nameFor([first, ...others]: NamedFile[]): string {
  const [top = "Imported", ...inside] = first?.name.split("/") ?? [];
  return others.length === 0 || inside.length > 0 ? top : `${top} and ${others.length} more`;
}

function countsOf({ status: { added, replaced, labelled, known, restored } }: ImportJob): string {
  return [
    `${plural(added, "run")} added.`,
    replaced > 0 && `${replaced} replaced by a longer log.`,
    labelled > 0 && `${labelled} given a label or a name.`,
    known > 0 && `${known} already stored.`,
    restored > 0 && `Saved policies and own scenarios: ${restored} restored.`,
  ]
    .filter(Boolean)
    .join(" ");
}
