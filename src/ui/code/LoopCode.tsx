import { useEffect, useRef, useState, type ReactNode } from "react";
import { lineThatActed, pictureOf, type Line } from "../../analysis/loop-picture.ts";
import { own } from "../../engine/checks/own.ts";
import { guardLabel } from "../../engine/names.ts";
import { GUARD_OF, isGuardKey, type GuardKey } from "../../engine/policy.ts";
import { eventsOf } from "../../run/events.ts";
import { plural } from "../../run/words.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Hint, Problem } from "../kit/Text.tsx";
import { editPolicy, type PolicyProps } from "../policy/edit-policy.ts";
import { CONTROL_NAMES } from "../policy/guard-controls.ts";
import type { Selection, ShownRun } from "../timeline/shown-run.ts";
import styles from "./LoopCode.module.css";
import { SettingInCode, shortValue } from "./SettingInCode.tsx";

interface LoopCodeProps extends PolicyProps {
  shown: ShownRun | undefined;
  /** The line that acted on this entry is lit. */
  selection: Selection | undefined;
  /** The guards that can be changed here. */
  editable: readonly GuardKey[];
  /** They are shown even where they are off. */
  offered?: readonly GuardKey[];
  hasOwnGuard?: boolean;
  /** Lines to show above the loop. */
  caller?: string[];
  badgeFor?: (guard: string) => ReactNode;
  actions?: ReactNode;
}

export function LoopCode({
  shown,
  selection,
  editable,
  offered,
  hasOwnGuard,
  caller = [],
  badgeFor,
  actions,
  ...policyProps
}: LoopCodeProps) {
  const { choice, onChange } = policyProps;
  const { policy } = choice;
  // A line that is switched off stays as a comment, so that it can be switched on again.
  const [kept, keep] = useState<readonly string[]>([]);
  const [problem, setProblem] = useState<string>();
  const fired = eventsOf(shown?.run.events ?? [], "guard-fired").map(({ verdict }) => verdict.guard);
  const named = new Set([
    ...fired,
    ...kept,
    ...(offered ?? []),
    ...CONTROL_NAMES.filter((name) => policy[name]),
  ]);
  const lines = pictureOf(policy, (guard) => (guard === own.key ? (hasOwnGuard ?? false) : named.has(guard)));
  lines.unshift(...caller.map((text) => ({ owner: "caller", depth: 0, text, isOff: false })));
  const hidden = editable.filter((name) => !named.has(name));
  const entries = shown?.timeline.entries ?? [];
  const lit = typeof selection === "number" ? lineThatActed(lines, entries, selection) : undefined;

  const list = useRef<HTMLOListElement>(null);
  const litPlace = lit && lines.indexOf(lit);
  useEffect(() => reveal(list.current, litPlace), [litPlace]);

  function toggle(name: GuardKey, isOn: boolean) {
    keep([...kept, name]);
    onChange(editPolicy(choice, { [name]: isOn }));
  }

  function valueOf({ owner }: Line, isOff: boolean) {
    if (!isGuardKey(owner)) return null;
    if (isOff || !editable.includes(owner)) return shortValue(owner, policy);
    return <SettingInCode name={owner} onProblem={setProblem} {...policyProps} />;
  }

  return (
    <Card
      title="The loop"
      label="The loop as code"
      className={styles.card}
      aside={<Cluster>{actions}</Cluster>}
    >
      <ol ref={list} className={styles.lines}>
        {lines.map((line, place) => {
          const { owner, depth, text, isOff } = line;
          const [before = "", after] = text.split("#");
          const isFirst = lines[place - 1]?.owner !== owner;
          const name = editable.find((one) => one === owner);
          return (
            <li
              key={`${owner} ${isFirst} ${text}`}
              aria-current={line === lit ? "step" : undefined}
              data-off={isOff}
              data-owner={owner}
              data-tone={text.includes("return") && owner !== "answer" ? "stop" : "accent"}
              title={isGuardKey(owner) ? `${guardLabel(owner)}. ${GUARD_OF[owner].explanation}` : undefined}
            >
              <span>
                {name && isFirst && (
                  <input
                    type="checkbox"
                    aria-label={guardLabel(name)}
                    checked={!isOff}
                    onChange={() => toggle(name, isOff)}
                  />
                )}
              </span>
              <code style={{ marginLeft: `${2 * depth}ch` }}>
                {isOff && "// "}
                <Coloured text={before} />
                {after !== undefined && valueOf(line, isOff)}
                <Coloured text={after ?? ""} />
              </code>
              {(lit?.owner === owner ? line === lit : isFirst) && badgeFor?.(owner)}
            </li>
          );
        })}
      </ol>
      {problem && <Problem>{problem}</Problem>}
      <Hint>
        A simplified picture.{editable.length > 0 && " Drag or type a number, or untick a line."}{" "}
        {hidden.length > 0 && (
          <Button look="inline" onClick={() => keep(editable)}>
            Show {plural(hidden.length, "guard")} that {hidden.length === 1 ? "is" : "are"} off
          </Button>
        )}
      </Hint>
    </Card>
  );
}

/** Scrolls the list alone, since on a phone the page must stay with the run. */
function reveal(list: HTMLElement | null, place: number | undefined): void {
  const line = list?.children[place ?? -1];
  if (!list || !(line instanceof HTMLElement)) return;
  const isInView =
    line.offsetTop >= list.scrollTop &&
    line.offsetTop + line.offsetHeight <= list.scrollTop + list.clientHeight;
  if (!isInView) list.scrollTop = line.offsetTop - list.clientHeight / 2;
}

function Coloured({ text }: { text: string }) {
  const [code = "", comment] = text.split(/(\/\/.*)/);
  return (
    <>
      {code
        .split(/\b(do|while|if|for|of|const|await|return|continue)\b/)
        .map((part, place) => (place % 2 ? <b key={place}>{part}</b> : part))}
      {comment && <i>{comment}</i>}
    </>
  );
}
