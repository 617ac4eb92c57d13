import { useMutation } from "@tanstack/react-query";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { BLANK_REPLY, type CannedReply } from "../../agent/tools/canned.ts";
import type { OwnTool } from "../../agent/tools/own-tool.ts";
import { BLANK_TOOL } from "../../course/scenarios/own/own-scenario.ts";
import { parseToolDefinitions } from "../../course/scenarios/own/tool-definitions.ts";
import { Button } from "../kit/Button.tsx";
import { Card, Part } from "../kit/Card.tsx";
import { Field, Options, Select, Switch, TextArea } from "../kit/Controls.tsx";
import { followOtherTabs } from "../kit/follow-other-tabs.ts";
import { Cluster, Disclosure } from "../kit/Layout.tsx";
import { Hint } from "../kit/Text.tsx";
import { KIND_LABELS } from "../policy/ToolRulesTable.tsx";
import { bind, Columns, List, TextField, type Editing } from "./fields.tsx";

const STATUSES: Record<CannedReply["status"], string> = {
  ok: "A result",
  error: "An error",
  passing: "A transient error, which is retried",
  lost: "A lost reply",
};

export function ToolsCard(tools: Editing<OwnTool[]>) {
  const add = (added: OwnTool[]) => tools.onChange([...tools.value, ...added]);
  return (
    <Card title="Tools" aside="They give canned replies, and run no code">
      <List noun="tool" path="tools" {...tools}>
        {(tool, place) => <ToolFields path={`tools.${place}`} {...tool} />}
      </List>
      <Cluster>
        <Button onClick={() => add([BLANK_TOOL])}>Add a tool</Button>
      </Cluster>
      <PasteDefinitions onAdd={add} />
    </Card>
  );
}

function ToolFields({ path, ...tool }: Editing<OwnTool> & { path: string }) {
  const replies = bind(tool, "replies");
  return (
    <>
      <Columns>
        <TextField path={`${path}.name`} label="Name" {...bind(tool, "name")} />
        <Field label="Kind">
          <Select {...bind(tool, "kind")}>
            <Options of={KIND_LABELS} />
          </Select>
        </Field>
      </Columns>
      <TextField
        path={`${path}.description`}
        label="Description"
        form="prose"
        {...bind(tool, "description")}
      />
      <TextField
        path={`${path}.parameters`}
        label="Arguments' JSON schema"
        form="code"
        {...bind(tool, "parameters")}
      />
      <Part title="Replies">
        <Switch value={tool.value.isRecorded ?? false} onChange={bind(tool, "isRecorded").onChange}>
          These replies are a recording: a call with other arguments gets an error marked "Not recorded"
        </Switch>
        <List noun="reply" path={`${path}.replies`} {...replies}>
          {(reply, place) => <ReplyFields path={`${path}.replies.${place}`} {...reply} />}
        </List>
        <Cluster>
          <Button onClick={() => replies.onChange([...replies.value, BLANK_REPLY])}>Add a reply</Button>
          <Hint>Replies for the same arguments come in sequence, and the last one repeats.</Hint>
        </Cluster>
      </Part>
    </>
  );
}

function ReplyFields({ path, ...reply }: Editing<CannedReply> & { path: string }) {
  return (
    <>
      <Columns>
        <TextField
          path={`${path}.when`}
          label="For arguments with"
          placeholder='any, or { "id": 7 }'
          {...bind(reply, "when")}
        />
        <Field label="It gives">
          <Select {...bind(reply, "status")}>
            <Options of={STATUSES} />
          </Select>
        </Field>
        <TextField
          path={`${path}.delaySeconds`}
          label="After seconds"
          placeholder="0"
          {...bind(reply, "delaySeconds")}
        />
      </Columns>
      <TextField path={`${path}.text`} label="Reply text" form="code" {...bind(reply, "text")} />
    </>
  );
}

/** Pasted text is stored too, so that a reload does not lose it before it is added. */
const usePasted = create(persist(() => ({ text: "" }), { name: "loopscope-pasted-tools", version: 1 }));
followOtherTabs(usePasted.persist);

function PasteDefinitions({ onAdd }: { onAdd: (tools: OwnTool[]) => void }) {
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
