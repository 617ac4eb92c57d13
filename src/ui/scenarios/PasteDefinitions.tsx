import { useMutation } from "@tanstack/react-query";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { OwnTool } from "../../agent/tools/own-tool.ts";
import { parseToolDefinitions } from "../../course/scenarios/own/tool-definitions.ts";
import { Button } from "../kit/Button.tsx";
import { Field, TextArea } from "../kit/Controls.tsx";
import { followOtherTabs } from "../kit/follow-other-tabs.ts";
import { Cluster, Disclosure } from "../kit/Layout.tsx";

/** Pasted text is stored too, so that a reload does not lose it before it is added. */
const usePasted = create(persist(() => ({ text: "" }), { name: "loopscope-pasted-tools", version: 1 }));
followOtherTabs(usePasted.persist);

export function PasteDefinitions({ onAdd }: { onAdd: (tools: OwnTool[]) => void }) {
  const { text } = usePasted();
  const setText = (to: string) => usePasted.setState({ text: to });
  const read = useMutation({
    async mutationFn() {
      onAdd(parseToolDefinitions(text));
      setText("");
    },
  });
  return (
    <Disclosure summary="Paste tool definitions">
      <Field label="Definitions in OpenAI, Anthropic or MCP form" problem={read.error?.message}>
        <TextArea value={text} aria-invalid={read.isError} onChange={setText} />
      </Field>
      <Cluster>
        <Button onClick={() => read.mutate()}>Add these tools</Button>
      </Cluster>
    </Disclosure>
  );
}
