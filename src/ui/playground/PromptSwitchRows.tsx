import { SWITCH_LABELS } from "../../engine/names.ts";
import { promptSwitches, type PromptSwitches } from "../../run/run.ts";
import { Switch } from "../kit/Controls.tsx";
import { Quote } from "../kit/Text.tsx";

interface PromptSwitchRowsProps {
  switches: PromptSwitches;
  /** The text that each switch adds to the prompt. Omit it to show only the switches. */
  texts?: Record<keyof PromptSwitches, string>;
  onChange: (switches: PromptSwitches) => void;
}

export function PromptSwitchRows({ switches, texts, onChange }: PromptSwitchRowsProps) {
  return (
    <div>
      {promptSwitches.keyof().options.map((name) => (
        <div key={name}>
          <Switch value={switches[name]} onChange={(on) => onChange({ ...switches, [name]: on })}>
            {SWITCH_LABELS[name]}
          </Switch>
          {texts?.[name] && <Quote>{texts[name]}</Quote>}
        </div>
      ))}
    </div>
  );
}
