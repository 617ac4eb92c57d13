import type { OwnScenario } from "../../course/scenarios/own/own-scenario.ts";
import { Field, Options, Select } from "../kit/Controls.tsx";
import { bind, TextField, type Editing } from "./fields.tsx";

const CHECKS = {
  none: "None: any answer completes the run, unchecked",
  text: "It contains a text, in any letter case",
  pattern: "It matches a regular expression, in any letter case",
  schema: "It is JSON that follows a schema",
};

const CHECK_FIELDS = { text: "Required text", pattern: "Pattern", schema: "Answer's JSON schema" };

export function CheckFields(check: Editing<OwnScenario["check"]>) {
  const { type } = check.value;
  return (
    <>
      <Field label="The last answer passes if">
        <Select {...bind(check, "type")}>
          <Options of={CHECKS} />
        </Select>
      </Field>
      {type !== "none" && (
        <TextField path="check.value" label={CHECK_FIELDS[type]} form="code" {...bind(check, "value")} />
      )}
    </>
  );
}
