import { useMutation } from "@tanstack/react-query";
import type { OwnScenario } from "../../course/scenarios/own/own-scenario.ts";
import { decodeText } from "../../formats/text.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { DropZone } from "../kit/DropZone.tsx";
import { FileButton } from "../kit/FileButton.tsx";
import { Problem } from "../kit/Text.tsx";
import { bind, List, TextField, type Editing } from "./fields.tsx";

const MOST_MB = 2;

export function DocumentsCard(documents: Editing<OwnScenario["documents"]>) {
  const read = useMutation({
    mutationFn: (files: File[]) => Promise.allSettled(files.map(readDocument)),
    onSuccess: (results) =>
      documents.onChange([
        ...documents.value,
        ...results.flatMap((one) => (one.status === "fulfilled" ? [one.value] : [])),
      ]),
  });
  return (
    <Card title="Documents" aside="Add one, and the agent gets search and read_page">
      <List noun="document" path="documents" {...documents}>
        {(document, place) => (
          <>
            <TextField
              path={`documents.${place}.title`}
              label="Document title"
              {...bind(document, "title")}
            />
            <TextField
              path={`documents.${place}.text`}
              label="Document text"
              form="prose"
              {...bind(document, "text")}
            />
          </>
        )}
      </List>
      <DropZone label="Drop text files here" onFiles={read.mutate}>
        <FileButton multiple onFiles={read.mutate}>
          Choose files
        </FileButton>
        <Button onClick={() => documents.onChange([...documents.value, { title: "", text: "" }])}>
          Paste a document
        </Button>
      </DropZone>
      {read.data?.map(
        (one, place) =>
          one.status === "rejected" && <Problem key={place}>{(one.reason as Error).message}</Problem>,
      )}
    </Card>
  );
}

async function readDocument(file: File) {
  if (file.size > MOST_MB * 1e6)
    throw new Error(`${file.name} is over ${MOST_MB} MB, more than a model can read as one page. Split it.`);
  const text = decodeText(new Uint8Array(await file.arrayBuffer())).replaceAll("\r\n", "\n");
  if (text.includes("\0") || text.startsWith("%PDF"))
    throw new Error(`${file.name} is not a text file. Save it as plain text or Markdown.`);
  return { title: file.name, text };
}
