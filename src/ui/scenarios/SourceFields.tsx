/** Where a tool gets its results, and the fields of that source. */
import { BLANK_REPLY } from "../../agent/tools/canned.ts";
import { BLANK_REQUEST, HTTP_METHODS, type HttpTemplate } from "../../agent/tools/http.ts";
import type { OwnTool } from "../../agent/tools/own-tool.ts";
import { Field, Options, Select } from "../kit/Controls.tsx";
import { Hint } from "../kit/Text.tsx";
import { bind, Columns, TextField, type Editing } from "./fields.tsx";
import { RepliesFields } from "./RepliesFields.tsx";

export const SOURCE_LABELS = {
  replies: "Canned replies",
  code: "A JavaScript function",
  http: "An HTTP request",
  mcp: "An MCP server",
  builtIn: "The built-in scenario",
};
type SourceName = keyof typeof SOURCE_LABELS;

const FIRST_CODE = `let calls = 0; // Variables last the run.

function run(args) {
  calls += 1;
  return \`Call \${calls}, with \${JSON.stringify(args)}\`;
}`;

export function sourceNameOf(tool: OwnTool): SourceName {
  return (["builtIn", "code", "http", "mcp"] as const).find((name) => tool[name] !== undefined) ?? "replies";
}

export function withSource(tool: OwnTool, source: SourceName): OwnTool {
  const { builtIn: _builtIn, code: _code, http: _http, mcp: _mcp, ...plain } = tool;
  return {
    replies: { ...plain, replies: plain.replies.length > 0 ? plain.replies : [BLANK_REPLY] },
    code: { ...plain, code: FIRST_CODE },
    // Nothing is known of what a server does, so its tool waits for approval until it is declared to only read.
    http: { ...plain, kind: "auto" as const, http: BLANK_REQUEST },
    mcp: { ...plain, kind: "auto" as const, mcp: { url: "", tool: "" } },
    builtIn: tool,
  }[source];
}

export function SourceFields({ path, ...tool }: Editing<OwnTool> & { path: string }) {
  const { builtIn, code, http, mcp } = tool.value;
  if (builtIn !== undefined) return null;
  if (code !== undefined)
    return (
      <>
        <TextField path={`${path}.code`} label="Function" form="code" {...bind(tool, "code")} value={code} />
        <Hint>It runs in a sandbox, with no network, page or keys. What it throws is the tool's error.</Hint>
      </>
    );
  if (http) return <HttpFields path={`${path}.http`} {...bind(tool, "http")} value={http} />;
  if (!mcp) return <RepliesFields path={path} {...tool} />;
  const server = { ...bind(tool, "mcp"), value: mcp };
  return (
    <Columns>
      <TextField path={`${path}.mcp.url`} label="Server's address" {...bind(server, "url")} />
      <TextField
        path={`${path}.mcp.tool`}
        label="Its name there"
        placeholder={tool.value.name}
        {...bind(server, "tool")}
      />
    </Columns>
  );
}

function HttpFields({ path, ...http }: Editing<HttpTemplate> & { path: string }) {
  return (
    <>
      <TextField
        path={`${path}.url`}
        label="Address"
        placeholder="https://api.example.com/orders/{{id}}"
        {...bind(http, "url")}
      />
      <Columns>
        <Field label="Method">
          <Select {...bind(http, "method")}>
            <Options of={HTTP_METHODS} />
          </Select>
        </Field>
        <TextField
          path={`${path}.pick`}
          label="Part of a JSON reply to keep"
          placeholder="all of it, or data.items"
          {...bind(http, "pick")}
        />
      </Columns>
      <TextField
        path={`${path}.headers`}
        label="Headers"
        form="code"
        placeholder="Authorization: Bearer {{secret}}"
        {...bind(http, "headers")}
      />
      {http.value.method !== "GET" && (
        <TextField
          path={`${path}.body`}
          label="JSON body"
          form="code"
          placeholder='{ "id": {{id}} }'
          {...bind(http, "body")}
        />
      )}
      <Hint>
        {"{{name}}"} stands for an argument. Write {"{{secret}}"} for a key, and enter it in the Playground:
        all that you type here is saved, exported and shared with the scenario.
      </Hint>
    </>
  );
}
