import { RULE_LABELS } from "../../engine/names.ts";
import { ruleFor } from "../../engine/tool-rules.ts";
import type { Json } from "../../run/json.ts";
import type { ToolKind, ToolSpec } from "../../run/values.ts";
import { Field, NumberField, Options, Select, Switch } from "../kit/Controls.tsx";
import { Disclosure } from "../kit/Layout.tsx";
import { editToolRule, type PolicyProps } from "./edit-policy.ts";

export const KIND_LABELS: Record<ToolKind, string> = {
  read: "read: a repeat gives the same result",
  poll: "poll: repeats while it waits",
  write: "write: judged by its arguments",
  send: "send: only once",
  auto: "auto: judged by its results",
};

export type NamedTool = Pick<ToolSpec, "name" | "kind">;

export function ToolRulesTable({ tools, choice, onChange }: PolicyProps & { tools: NamedTool[] }) {
  return tools.map(({ name, kind: ownKind }) => {
    const { kind = ownKind, exempt = false, approval = false } = ruleFor(choice.policy, name) ?? {};
    const set = (key: string, value: Json | undefined) => onChange(editToolRule(choice, name, key, value));
    return (
      <Disclosure
        key={name}
        summary={
          <>
            <code>{name}</code> · {kind}
          </>
        }
      >
        <Field label={RULE_LABELS.kind}>
          <Select value={kind} onChange={(to) => set("kind", to === ownKind ? undefined : to)}>
            <Options of={KIND_LABELS} />
          </Select>
        </Field>
        <MostCalls label={RULE_LABELS.maxCalls} tool={name} choice={choice} onChange={onChange} />
        <Switch value={exempt} onChange={(on) => set("exempt", on || undefined)}>
          {RULE_LABELS.exempt}
        </Switch>
        <Switch value={approval} onChange={(on) => set("approval", on || undefined)}>
          {RULE_LABELS.approval}
        </Switch>
      </Disclosure>
    );
  });
}

export function MostCalls({ label, tool, choice, onChange }: PolicyProps & { label: string; tool: string }) {
  const { maxCalls } = ruleFor(choice.policy, tool) ?? {};
  const set = (value: Json | undefined) => onChange(editToolRule(choice, tool, "maxCalls", value));
  return (
    <NumberField
      label={label}
      placeholder="no limit"
      inputMode="numeric"
      value={maxCalls ?? ""}
      onChange={set}
      onClear={() => set(undefined)}
    />
  );
}
