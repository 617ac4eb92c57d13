import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { pathOf, settingLabel } from "../../engine/names.ts";
import { changesOf } from "../../engine/policy-file.ts";
import type { GuardKey } from "../../engine/policy.ts";
import { plural } from "../../run/words.ts";
import { Card } from "../kit/Card.tsx";
import { NumberField } from "../kit/Controls.tsx";
import { later } from "../kit/later.tsx";
import { Disclosure } from "../kit/Layout.tsx";
import { Hint } from "../kit/Text.tsx";
import { editPolicy, type PolicyProps } from "./edit-policy.ts";
import { CONTROL_NAMES } from "./guard-controls.ts";
import { GuardRow } from "./GuardRow.tsx";
import { PresetPicker } from "./PresetPicker.tsx";
import type { NamedTool } from "./ToolRulesTable.tsx";

const PolicyFile = later(async () => (await import("./PolicyFile.tsx")).PolicyFile);
const ToolRulesTable = later(async () => (await import("./ToolRulesTable.tsx")).ToolRulesTable);
const SavedPolicies = later(async () => (await import("./SavedPolicies.tsx")).SavedPolicies);

const WITH_SLIDERS = 6;
const IN_VIEW = 8;

interface GuardsCardProps extends PolicyProps {
  tools: NamedTool[];
  /** The tools' kinds were guessed from their names. */
  areKindsGuessed?: boolean;
  /** What each guard did to the run on screen. */
  badgeFor?: (name: GuardKey) => ReactNode;
  /** The guards that acted on the run on screen, which are not folded away. */
  fired?: readonly string[];
  /** Guards that the runs on screen cannot test, which are folded away. */
  untested?: readonly string[];
  /** A guard whose row is shown elsewhere. */
  pinned?: string | undefined;
}

export function GuardsCard({
  tools,
  areKindsGuessed,
  badgeFor,
  fired = [],
  untested = [],
  pinned,
  ...props
}: GuardsCardProps) {
  const { choice, onChange } = props;
  const changed = Object.keys(changesOf(choice)).map((path) => pathOf(path)[0] ?? "");
  const [unfolded, setFoldOpen] = useUnfolded([...fired, ...changed]);
  const [foldedAtFirst] = useState(untested);
  const names = CONTROL_NAMES.filter((name) => name !== pinned);
  const folded = names.filter(
    (name) =>
      (CONTROL_NAMES.indexOf(name) >= IN_VIEW || foldedAtFirst.includes(name)) && !unfolded.includes(name),
  );
  const rowOf = (name: (typeof CONTROL_NAMES)[number]) => (
    <GuardRow
      key={name}
      name={name}
      isProminent={CONTROL_NAMES.indexOf(name) < WITH_SLIDERS || unfolded.includes(name)}
      badge={badgeFor?.(name)}
      {...props}
    />
  );

  return (
    <Card title="Guards" aside={<PresetPicker {...props} />}>
      {names.filter((name) => !folded.includes(name)).map(rowOf)}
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
        <Disclosure summary="Rules per tool">
          <Hint>
            {areKindsGuessed && "What each tool does was guessed from its name. "}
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
 * The guards that moved from the collapsed "more guards" section to the main list because they fired or were changed. Dragging a
 * slider changes which guards fire, and a row that moved would slip from under the pointer. So no guard moves back,
 * and none moves while that section is open.
 */
function useUnfolded(fired: readonly string[]) {
  const [unfolded, setUnfolded] = useState<readonly string[]>([]);
  const [isFoldOpen, setFoldOpen] = useState(false);
  const fresh = [...new Set(fired)].filter((name) => !unfolded.includes(name));
  if (!isFoldOpen && fresh.length > 0) setUnfolded([...unfolded, ...fresh]);
  return [unfolded, setFoldOpen] as const;
}
