import { PRESET_LABELS } from "../../engine/names.ts";
import { changesOf } from "../../engine/policy-file.ts";
import { choosePreset } from "../../engine/presets.ts";
import { plural } from "../../run/words.ts";
import { Button } from "../kit/Button.tsx";
import { Options, Select } from "../kit/Controls.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { editPolicy, type PolicyProps } from "./edit-policy.ts";

export function PresetPicker({ choice, onChange }: PolicyProps) {
  const changes = Object.keys(changesOf(choice)).length;
  return (
    <Cluster>
      {changes > 0 && (
        <Button
          look="link"
          title={`Undo ${plural(changes, "change")} to the preset`}
          onClick={() => onChange(choosePreset(choice.preset))}
        >
          Reset
        </Button>
      )}
      <Select
        quiet
        aria-label="Preset"
        value={choice.preset}
        onChange={(name) => onChange(editPolicy(choosePreset(name), { tools: choice.policy.tools }))}
      >
        <Options of={PRESET_LABELS} />
      </Select>
    </Cluster>
  );
}
