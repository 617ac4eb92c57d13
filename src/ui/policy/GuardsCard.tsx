import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { PRESET_LABELS, settingLabel } from "../../engine/names.ts";
import { changesOf } from "../../engine/policy-file.ts";
import type { GuardKey } from "../../engine/policy.ts";
import { choosePreset } from "../../engine/presets.ts";
import { plural } from "../../run/words.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { NumberField, Options, Select } from "../kit/Controls.tsx";
import { later } from "../kit/later.tsx";
import { Cluster, Disclosure } from "../kit/Layout.tsx";
import { Hint } from "../kit/Text.tsx";
import { editPolicy, type PolicyProps } from "./edit-policy.ts";
import { CONTROL_NAMES } from "./guard-controls.ts";
import { GuardRow } from "./GuardRow.tsx";
import type { NamedTool } from "./ToolRulesTable.tsx";

const PolicyFile = later(async () => (await import("./PolicyFile.tsx")).PolicyFile);
const ToolRulesTable = later(async () => (await import("./ToolRulesTable.tsx")).ToolRulesTable);
const SavedPolicies = later(async () => (await import("./SavedPolicies.tsx")).SavedPolicies);

const WITH_SLIDERS = 6;
const IN_VIEW = 8;

interface GuardsCardProps extends PolicyProps {
  tools: NamedTool[];
  /** The tools' kinds were guessed from their names, so the tool rules start open for the user to check. */
  areKindsGuessed?: boolean;
  /** What each guard did to the run on screen. */
  badgeFor?: (name: GuardKey) => ReactNode;
  /** The guards that acted on the run on screen, which are not folded away. */
  fired?: readonly string[];
  /** The guard that stopped the run. Its row is pinned, so it stays visible while the column scrolls. */
  stopper?: string;
}

export function GuardsCard({
  tools,
  areKindsGuessed,
  badgeFor,
  fired = [],
  stopper,
  ...props
}: GuardsCardProps) {
  const { choice, onChange } = props;
  const changes = Object.keys(changesOf(choice)).length;
  const [unfolded, setFoldOpen] = useUnfolded(fired);
  const folded = CONTROL_NAMES.slice(IN_VIEW).filter((name) => !unfolded.includes(name));
  const rowOf = (name: (typeof CONTROL_NAMES)[number]) => (
    <GuardRow
      key={name}
      name={name}
      isProminent={CONTROL_NAMES.indexOf(name) < WITH_SLIDERS || unfolded.includes(name)}
      isPinned={name === stopper}
      badge={badgeFor?.(name)}
      {...props}
    />
  );

  const presetPicker = (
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

  return (
    <Card title="Guards" aside={presetPicker}>
      {CONTROL_NAMES.filter((name) => !folded.includes(name)).map(rowOf)}
      <div>
        <Disclosure summary={plural(folded.length, "more guard")} onToggle={setFoldOpen}>
          {folded.map(rowOf)}
          <NumberField
            label={settingLabel(["maxOutputTokens"])}
            inputMode="numeric"
            value={choice.policy.maxOutputTokens}
            onChange={(maxOutputTokens) => onChange(editPolicy(choice, { maxOutputTokens }))}
          />
        </Disclosure>
        <Disclosure
          summary={areKindsGuessed ? "Tools, kinds guessed from names" : "Rules per tool"}
          open={areKindsGuessed || undefined}
        >
          <Hint>
            Give one tool its own rule, so that you need not loosen a guard for every tool.{" "}
            <Link href="/lessons/healthy-repeats">See the lesson</Link>
          </Hint>
          <ToolRulesTable tools={tools} {...props} />
        </Disclosure>
        <Disclosure summary="Saved policies">
          <SavedPolicies {...props} />
        </Disclosure>
        <Disclosure summary="Policy file and code">
          <PolicyFile {...props} />
        </Disclosure>
      </div>
    </Card>
  );
}

/**
 * The guards that moved from the collapsed "more guards" section to the main list because they fired. Dragging a
 * slider changes which guards fire, and a row that moved would slip from under the pointer. So no guard moves back,
 * and none moves while that section is open.
 */
function useUnfolded(fired: readonly string[]) {
  const [unfolded, setUnfolded] = useState<readonly string[]>([]);
  const [isFoldOpen, setFoldOpen] = useState(false);
  const fresh = fired.filter((name) => !unfolded.includes(name));
  if (!isFoldOpen && fresh.length > 0) setUnfolded([...unfolded, ...fresh]);
  return [unfolded, setFoldOpen] as const;
}
