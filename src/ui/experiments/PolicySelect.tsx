import { useQuery } from "@tanstack/react-query";
import { stringify } from "safe-stable-stringify";
import { PRESET_LABELS } from "../../engine/names.ts";
import { parsePolicy, toPolicyFile } from "../../engine/policy-file.ts";
import { choosePreset, PRESET_NAMES } from "../../engine/presets.ts";
import type { JsonObject } from "../../run/json.ts";
import { listPolicies } from "../../storage/policies.ts";
import { Options, Select } from "../kit/Controls.tsx";
import { useDraft } from "../playground/draft.ts";

interface PolicySelectProps {
  /** What no policy is called. */
  none: string;
  value: JsonObject | undefined;
  onChange: (file: JsonObject | undefined, name: string) => void;
  quiet?: boolean;
  "aria-label"?: string;
}

/** The presets, the saved policies and the one in the Playground, as policy files. */
export function PolicySelect({ none, value, onChange, ...props }: PolicySelectProps) {
  const { data: saved = [] } = useQuery({ queryKey: ["policies"], queryFn: listPolicies });
  const current = useDraft(({ choice }) => choice);
  const own = value && parsePolicy(value);
  const offered = [
    ...PRESET_NAMES.map((preset) => ({ name: PRESET_LABELS[preset], choice: choosePreset(preset) })),
    ...saved.map(({ name, choice }) => ({ name: `${name} (saved)`, choice })),
    { name: "The Playground's policy", choice: current },
    ...(own ? [{ name: "Its own policy", choice: own }] : []),
  ].map(({ name, choice }) => ({ name, file: toPolicyFile(choice) }));
  const nameOf = (file: JsonObject) => offered.find((one) => stringify(one.file) === stringify(file))?.name;
  const names = offered.filter(({ name, file }) => nameOf(file) === name).map(({ name }) => name);
  return (
    <Select
      {...props}
      value={(own && nameOf(toPolicyFile(own))) ?? none}
      onChange={(to) => onChange(offered.find(({ name }) => name === to)?.file, to)}
    >
      <Options of={[none, ...names]} />
    </Select>
  );
}
