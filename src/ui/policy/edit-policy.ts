import { pathOf, settingLabel } from "../../engine/names.ts";
import { parseWholePolicy } from "../../engine/policy-file.ts";
import type { GuardKey } from "../../engine/policy.ts";
import type { PolicyChoice } from "../../engine/presets.ts";
import { ruleFor } from "../../engine/tool-rules.ts";
import { InputError } from "../../run/input-error.ts";
import type { Json, JsonObject } from "../../run/json.ts";
import { messageOf } from "../../run/words.ts";

/** Edits are read as a policy file would be, so the screen allows the same values. An error names the setting by its label. */
export function editPolicy({ preset, policy }: PolicyChoice, edit: JsonObject): PolicyChoice {
  try {
    return parseWholePolicy({ preset, policy: { ...policy, ...edit } });
  } catch (error) {
    throw new InputError(messageOf(error).replace(/^.+?(?= must be)/, (path) => settingLabel(pathOf(path))));
  }
}

export function editSetting(choice: PolicyChoice, name: GuardKey, key: string, value: Json): PolicyChoice {
  return editPolicy(choice, { [name]: { ...choice.policy[name], [key]: value } });
}

/** A value of `undefined` removes the setting. A rule with no settings left is removed from the policy. */
export function editToolRule(
  choice: PolicyChoice,
  tool: string,
  key: string,
  value: Json | undefined,
): PolicyChoice {
  const settings = Object.entries({ ...ruleFor(choice.policy, tool), [key]: value }).filter(
    ([, set]) => set !== undefined,
  );
  const others = Object.entries(choice.policy.tools).filter(([name]) => name !== tool);
  const rules = settings.length > 0 ? [...others, [tool, Object.fromEntries(settings)]] : others;
  return editPolicy(choice, { tools: Object.fromEntries(rules) });
}

export interface PolicyProps {
  choice: PolicyChoice;
  onChange: (choice: PolicyChoice) => void;
}
