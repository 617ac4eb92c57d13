import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { GUARD_OF, type GuardKey } from "../../engine/policy.ts";
import { asText, type Json, type JsonObject } from "../../run/json.ts";
import { Field, NumberField, Options, Select, Slider, Switch } from "../kit/Controls.tsx";
import { Stack } from "../kit/Layout.tsx";
import { Hint } from "../kit/Text.tsx";
import { editPolicy, editSetting, type PolicyProps } from "./edit-policy.ts";
import styles from "./GuardRow.module.css";
import { parseSetting } from "./parse-setting.ts";

interface GuardRowProps extends PolicyProps {
  name: GuardKey;
  /** Show the slider even while the row is closed. */
  isProminent: boolean;
  badge?: ReactNode;
  /** Start open and show only these settings, as a lesson does. */
  only?: string[];
}

export function GuardRow({ name, isProminent, badge, only, choice, onChange }: GuardRowProps) {
  const [isOpen, setOpen] = useState(only !== undefined);
  const { label, explanation, lesson, main, settings: fields } = GUARD_OF[name];
  const settings: JsonObject | false = choice.policy[name];
  const value = settings && main ? Number(settings[main.key]) : null;
  const set = (key: string, to: Json) => onChange(editSetting(choice, name, key, to));

  return (
    <div className={styles.row}>
      <Switch
        aria-label={label}
        value={settings !== false}
        onChange={(on) => onChange(editPolicy(choice, { [name]: on }))}
      />
      <button
        type="button"
        className={styles.summary}
        aria-expanded={isOpen}
        title={explanation}
        onClick={() => setOpen(!isOpen)}
      >
        <span className={styles.label}>{label}</span>
        <span className={styles.value} data-off={!settings}>
          {settings ? value !== null && main?.format(value) : "off"}
        </span>
      </button>
      {main && value !== null && (isProminent || isOpen) && (
        <div className={styles.slider}>
          <Slider
            aria-label={label}
            aria-valuetext={main.format(value)}
            stops={main.stops}
            value={value}
            onChange={(to) => set(main.key, to)}
          />
        </div>
      )}
      {badge && <div className={styles.badge}>{badge}</div>}
      {isOpen && (
        <div className={styles.details}>
          <Stack>
            <Hint>
              {explanation} {!only && <Link href={`/lessons/${lesson}`}>See the lesson</Link>}
            </Hint>
            {Object.entries(settings || {})
              .filter(([key]) => only?.includes(key) ?? true)
              .map(([key, setting]) => (
                <Setting
                  key={key}
                  label={fields[key]?.label ?? key}
                  choices={fields[key]?.choices}
                  value={setting}
                  parse={(text) => parseSetting(name, key, text)}
                  onChange={(to) => set(key, to)}
                />
              ))}
          </Stack>
        </div>
      )}
    </div>
  );
}

interface SettingProps {
  label: string;
  choices: readonly string[] | undefined;
  value: Json;
  parse: (text: string) => number;
  onChange: (value: Json) => void;
}

function Setting({ label, choices, value, parse, onChange }: SettingProps) {
  if (typeof value === "boolean") {
    return (
      <Switch value={value} onChange={onChange}>
        {label}
      </Switch>
    );
  }
  if (!choices) return <NumberField label={label} value={asText(value)} parse={parse} onChange={onChange} />;
  return (
    <Field label={label}>
      <Select value={asText(value)} onChange={onChange}>
        <Options of={Object.fromEntries(choices.map((word) => [word, word]))} />
      </Select>
    </Field>
  );
}
