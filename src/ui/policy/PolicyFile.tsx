import { useMutation } from "@tanstack/react-query";
import { toPolicyText } from "../../engine/policy-file.ts";
import { Button } from "../kit/Button.tsx";
import { FileButton } from "../kit/FileButton.tsx";
import { download } from "../kit/files.ts";
import { Cluster } from "../kit/Layout.tsx";
import { Failure, Verbatim } from "../kit/Text.tsx";
import { CodeButton } from "./CodeButton.tsx";
import type { PolicyProps } from "./edit-policy.ts";

export function PolicyFile({ choice, onChange }: PolicyProps) {
  const text = toPolicyText(choice);
  const open = useMutation({
    async mutationFn(file: File) {
      const { readPolicyFile } = await import("../../formats/policy-bytes.ts");
      onChange(readPolicyFile(file.name, new Uint8Array(await file.arrayBuffer())));
    },
  });
  return (
    <>
      <Verbatim>{text}</Verbatim>
      <Cluster>
        <FileButton onFiles={([file]) => open.mutate(file)}>Open a policy</FileButton>
        <Button onClick={() => download("policy.json", text)}>Download policy</Button>
        <CodeButton choice={choice} />
      </Cluster>
      <Failure error={open.error} />
    </>
  );
}
