import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { OwnTool } from "../../agent/tools/own-tool.ts";
import { parseAddress } from "../../agent/tools/remote.ts";
import { realToolOf } from "../../course/scenarios/own/real-tool.ts";
import { mcpToolsOf } from "../../course/scenarios/own/tool-definitions.ts";
import { clip, plural } from "../../run/words.ts";
import { Badge } from "../kit/Badge.tsx";
import { Button } from "../kit/Button.tsx";
import { Field, Switch, TextInput } from "../kit/Controls.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Failure, Hint } from "../kit/Text.tsx";
import { secretFor } from "./tool-access.ts";
import { SecretField } from "./ToolAccess.tsx";

async function listTools(address: string): Promise<OwnTool[]> {
  const url = parseAddress(address);
  const { McpSession } = await import("../../agent/tools/mcp-session.ts");
  const ending = new AbortController();
  const listed = await new McpSession(url, secretFor(url), ending.signal)
    .list()
    .finally(() => ending.abort());
  return mcpToolsOf(url.href, listed);
}

/** Lists an MCP server's tools, to tick. */
export function McpPicker({ onAdd }: { onAdd: (tools: OwnTool[]) => void }) {
  const [address, setAddress] = useState("");
  const [ticked, setTicked] = useState<OwnTool[]>([]);
  const {
    mutate,
    data: tools,
    error,
    isPending,
  } = useMutation({ mutationFn: listTools, onMutate: () => setTicked([]) });
  return (
    <>
      <Field label="Server's address (Streamable HTTP)">
        <TextInput type="url" placeholder="http://localhost:3001/mcp" value={address} onChange={setAddress} />
      </Field>
      {/^https?:/i.test(address) && URL.canParse(address) && <SecretField origin={new URL(address).origin} />}
      <Cluster>
        <Button disabled={isPending} onClick={() => mutate(address)}>
          {isPending ? "Asking…" : "List its tools"}
        </Button>
        {tools && (
          <Button look="primary" disabled={ticked.length === 0} onClick={() => onAdd(ticked)}>
            Add {plural(ticked.length, "tool")}
          </Button>
        )}
      </Cluster>
      <Failure error={error} />
      {tools?.length === 0 && <Hint>This server has no tools.</Hint>}
      {tools?.map((tool) => (
        <div key={tool.name}>
          <Switch
            value={ticked.includes(tool)}
            onChange={(on) => setTicked(tools.filter((one) => (one === tool ? on : ticked.includes(one))))}
          >
            {tool.name} <Badge>{realToolOf(tool)?.isReadOnly ? "only reads" : "needs approval"}</Badge>
          </Switch>
          <Hint>{clip(tool.description, 140)}</Hint>
        </div>
      ))}
    </>
  );
}
