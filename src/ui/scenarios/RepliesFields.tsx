import { useState } from "react";
import { BLANK_REPLY, type CannedReply } from "../../agent/tools/canned.ts";
import type { OwnTool } from "../../agent/tools/own-tool.ts";
import { Button } from "../kit/Button.tsx";
import { Field, Options, Select, Switch } from "../kit/Controls.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Hint } from "../kit/Text.tsx";
import { bind, Columns, List, TextField, type Editing } from "./fields.tsx";

const STATUSES: Record<CannedReply["status"], string> = {
  ok: "A result",
  error: "An error",
  passing: "A transient error, which is retried",
  lost: "A lost reply",
};

export function RepliesFields({ path, ...tool }: Editing<OwnTool> & { path: string }) {
  const replies = bind(tool, "replies");
  const [showsEach, setShowsEach] = useState(false);
  const [first = BLANK_REPLY, ...others] = replies.value;
  const isOneReply =
    tool.value.isRecorded &&
    others.length > 0 &&
    others.every(({ status, text }) => status === first.status && text === first.text);

  if (isOneReply && !showsEach) {
    const all = {
      value: first,
      onChange: ({ status, text }: CannedReply) =>
        replies.onChange(replies.value.map((one) => ({ ...one, status, text }))),
    };
    return (
      <>
        <Columns>
          <StatusField label={`All ${replies.value.length} recorded calls gave`} {...bind(all, "status")} />
        </Columns>
        <TextField path={`${path}.replies.0.text`} label="Reply text" form="code" {...bind(all, "text")} />
        <Cluster>
          <Button onClick={() => setShowsEach(true)}>Edit each reply</Button>
          <Hint>A call with other arguments gets this reply too.</Hint>
        </Cluster>
      </>
    );
  }
  return (
    <>
      <List noun="reply" path={`${path}.replies`} {...replies}>
        {(reply, place) => <ReplyFields path={`${path}.replies.${place}`} {...reply} />}
      </List>
      <Cluster>
        <Button onClick={() => replies.onChange([...replies.value, BLANK_REPLY])}>Add a reply</Button>
        <Hint>Replies for the same arguments come in sequence, and the last one repeats.</Hint>
      </Cluster>
      {tool.value.isRecorded !== undefined && (
        <Switch value={tool.value.isRecorded} onChange={bind(tool, "isRecorded").onChange}>
          They are a recording, so each is for exactly its arguments
        </Switch>
      )}
    </>
  );
}

function StatusField({ label, ...status }: Editing<CannedReply["status"]> & { label: string }) {
  return (
    <Field label={label}>
      <Select {...status}>
        <Options of={STATUSES} />
      </Select>
    </Field>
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
        <StatusField label="It gives" {...bind(reply, "status")} />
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
