import { useRef, useState, type KeyboardEvent, type PointerEvent } from "react";
import { DEFAULTS, GUARD_OF, type GuardKey, type Policy } from "../../engine/policy.ts";
import type { JsonObject } from "../../run/json.ts";
import { messageOf } from "../../run/words.ts";
import { editSetting, type PolicyProps } from "../policy/edit-policy.ts";
import { parseSetting } from "../policy/parse-setting.ts";

const PIXELS_PER_STOP = 10;
const FIGURE = /\$?\d[\d.,]*(?:[%kM]| (?:s|min|h)\b)?/g;

function valueOf(name: GuardKey, policy: Policy): number {
  const settings: JsonObject = policy[name] || DEFAULTS[name];
  return Number(settings[GUARD_OF[name].main?.key ?? ""]);
}

/** "3" for "3 strikes", and "10 min" as it is. */
export function shortValue(name: GuardKey, policy: Policy): string {
  return GUARD_OF[name].main?.format(valueOf(name, policy)).match(FIGURE)?.join(" ") ?? "";
}

interface SettingInCodeProps extends PolicyProps {
  name: GuardKey;
  onProblem: (problem: string | undefined) => void;
}

/** A guard's main setting. It can be typed, dragged sideways, or moved with the arrow keys. */
export function SettingInCode({ name, choice, onChange, onProblem }: SettingInCodeProps) {
  const [typed, setTyped] = useState<string>();
  const drag = useRef<{ x: number; place: number; hasMoved: boolean }>(undefined);
  const { label, main } = GUARD_OF[name];
  if (!main) return null;
  const { key, stops } = main;
  const value = valueOf(name, choice.policy);
  const shown = shortValue(name, choice.policy);

  function set(read: () => number | undefined) {
    setTyped(undefined);
    try {
      const to = read() ?? value;
      if (to !== value) onChange(editSetting(choice, name, key, to));
      onProblem(undefined);
    } catch (error) {
      onProblem(`${messageOf(error)} It is still ${shown}.`);
    }
  }
  const take = () => typed !== undefined && set(() => parseSetting(name, key, typed));

  function press(event: KeyboardEvent) {
    if (event.key === "Enter") take();
    if (event.key === "ArrowUp") set(() => stops.find((stop) => stop > value));
    if (event.key === "ArrowDown") set(() => stops.findLast((stop) => stop < value));
  }

  function grab(event: PointerEvent<HTMLInputElement>) {
    const { pointerType, pointerId, currentTarget, clientX } = event;
    if (pointerType !== "mouse" || currentTarget === document.activeElement) return;
    event.preventDefault();
    currentTarget.setPointerCapture(pointerId);
    drag.current = { x: clientX, place: stops.findLastIndex((stop) => stop <= value), hasMoved: false };
  }

  function move({ clientX }: PointerEvent) {
    const held = drag.current;
    const by = held ? Math.trunc((clientX - held.x) / PIXELS_PER_STOP) : 0;
    if (!held || !(held.hasMoved ||= by !== 0)) return;
    set(() => stops[Math.max(0, Math.min(stops.length - 1, held.place + by))]);
  }

  function release({ currentTarget }: PointerEvent<HTMLInputElement>) {
    if (drag.current?.hasMoved === false) {
      currentTarget.focus();
      currentTarget.select();
    }
    drag.current = undefined;
  }

  return (
    <input
      aria-label={label}
      value={typed ?? shown}
      style={{ width: `${(typed ?? shown).length + 1}ch` }}
      onChange={({ target }) => setTyped(target.value)}
      onBlur={take}
      onKeyDown={press}
      onPointerDown={grab}
      onPointerMove={move}
      onPointerUp={release}
    />
  );
}
