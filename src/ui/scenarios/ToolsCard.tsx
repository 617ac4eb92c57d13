import { use } from "react";
import type { OwnTool } from "../../agent/tools/own-tool.ts";
import { BLANK_TOOL } from "../../course/scenarios/own/own-scenario.ts";
import { JAVASCRIPT_TOOL, WIKIPEDIA_TOOLS } from "../../course/scenarios/own/ready-made.ts";
import { realToolOf } from "../../course/scenarios/own/real-tool.ts";
import { replaceInOwnScenario } from "../../storage/own-scenarios.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Field, Options, Select } from "../kit/Controls.tsx";
import { DialogButton } from "../kit/Dialog.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { offerUndo } from "../kit/undo.ts";
import { KIND_LABELS } from "../policy/ToolRulesTable.tsx";
import { bind, Columns, Edited, List, TextField, type Editing } from "./fields.tsx";
import { McpPicker } from "./McpPicker.tsx";
import { PasteDefinitions } from "./PasteDefinitions.tsx";
import { SOURCE_LABELS, SourceFields, sourceNameOf, withSource } from "./SourceFields.tsx";
import { allow, grantOf } from "./tool-access.ts";

const READY_MADE = { Wikipedia: WIKIPEDIA_TOOLS, "a code runner": [JAVASCRIPT_TOOL] };

export function ToolsCard(tools: Editing<OwnTool[]>) {
  const { id } = use(Edited).scenario;
  function add(added: OwnTool[]) {
    for (const tool of added) carryAgreement(id, undefined, tool);
    tools.onChange([...tools.value, ...added]);
  }
  const mcpPicker = (close: () => void) => (
    <McpPicker
      onAdd={(added) => {
        add(added);
        close();
      }}
    />
  );
  return (
    <Card title="Tools">
      <List noun="tool" path="tools" {...tools}>
        {({ value, onChange }, place) => (
          <ToolFields
            place={place}
            value={value}
            onChange={(to) => {
              carryAgreement(id, value, to);
              onChange(to);
            }}
          />
        )}
      </List>
      <Cluster>
        <Button onClick={() => add([BLANK_TOOL])}>Add a tool</Button>
        <DialogButton dialogTitle="Tools of an MCP server" content={mcpPicker}>
          Add from an MCP server…
        </DialogButton>
        {Object.entries(READY_MADE)
          .filter(([, [first]]) => !tools.value.some(({ name }) => name === first?.name))
          .map(([name, made]) => (
            <Button key={name} onClick={() => add(made)}>
              Add {name}
            </Button>
          ))}
      </Cluster>
      <PasteDefinitions onAdd={add} />
    </Card>
  );
}

/** To enter an address is to agree to it. Any other edit keeps what was agreed, and adds nothing. */
function carryAgreement(scenarioId: string, before: OwnTool | undefined, after: OwnTool): void {
  const [was, now] = [before && realToolOf(before), realToolOf(after)];
  if (!now) return;
  const grant = was?.origin === now.origin ? grantOf(scenarioId, was) : { isTrusted: false };
  if (grant) allow(scenarioId, now, grant.isTrusted);
}

function ToolFields({ place, ...tool }: Editing<OwnTool> & { place: number }) {
  const { scenario } = use(Edited);
  const path = `tools.${place}`;
  const source = sourceNameOf(tool.value);
  const { builtIn: _builtIn, ...ownSources } = SOURCE_LABELS;

  function changeSource(to: typeof source) {
    tool.onChange(withSource(tool.value, to));
    if (source !== "replies")
      offerUndo({
        text: `Tool ${place + 1} has another source.`,
        undo: () => replaceInOwnScenario(scenario, place),
      });
  }
  return (
    <>
      <Columns>
        <TextField
          path={`${path}.name`}
          label="Name"
          readOnly={source === "builtIn"}
          {...bind(tool, "name")}
        />
        <Field label="Kind">
          <Select {...bind(tool, "kind")}>
            <Options of={KIND_LABELS} />
          </Select>
        </Field>
        <Field label="Results come from">
          <Select value={source} onChange={changeSource}>
            <Options of={source === "builtIn" ? SOURCE_LABELS : ownSources} />
          </Select>
        </Field>
      </Columns>
      <TextField
        path={`${path}.description`}
        label="Description"
        form="prose"
        {...bind(tool, "description")}
      />
      {source !== "builtIn" && (
        <TextField
          path={`${path}.parameters`}
          label="Arguments' JSON schema"
          form="code"
          {...bind(tool, "parameters")}
        />
      )}
      <SourceFields path={path} {...tool} />
    </>
  );
}
