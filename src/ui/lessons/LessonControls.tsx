import { switchTexts } from "../../agent/prompt.ts";
import type { Lesson, Results } from "../../course/lesson.ts";
import type { Settings } from "../../course/run-trial.ts";
import { Field, Options, Select } from "../kit/Controls.tsx";
import { Question } from "../kit/Question.tsx";
import { PromptSwitchRows } from "../playground/PromptSwitchRows.tsx";
import { GuardRow } from "../policy/GuardRow.tsx";
import { ToolRulesTable } from "../policy/ToolRulesTable.tsx";
import styles from "./Lessons.module.css";

interface LessonControlsProps {
  lesson: Lesson;
  settings: Settings;
  /** Of the last run. */
  results: Results | undefined;
  onChange: (settings: Settings) => void;
}

export function LessonControls({
  lesson: { controls, trials, start },
  settings,
  results,
  onChange,
}: LessonControlsProps) {
  const { choice, switches } = settings;
  const policyProps = { choice, onChange: (to: Settings["choice"]) => onChange({ ...settings, choice: to }) };
  const scenarios = Object.values(trials).map(({ scenario }) => scenario);
  const tools = (controls.tools ?? []).flatMap((name) =>
    scenarios.flatMap((scenario) =>
      scenario.createWorld().agents[0].tools.flatMap(({ spec }) => (spec.name === name ? [spec] : [])),
    ),
  );
  return (
    <div className={styles.controls}>
      {controls.remedies && (
        <Question
          text="You have time for one remedy. Which?"
          answers={[["", "None"], ...Object.entries(controls.remedies)]}
          value={settings.remedy ?? ""}
          onChange={(remedy) => onChange({ ...settings, remedy })}
        />
      )}
      {Object.entries(trials).map(
        ([name, { label, scenario, waysOn }]) =>
          waysOn && (
            <Field
              key={name}
              label={`${label ?? scenario.title}: how does it go on?`}
              problem={results?.[name]?.whyNotResumed}
            >
              <Select
                value={settings.waysOn?.[name] ?? ""}
                onChange={(way) => onChange({ ...settings, waysOn: { ...settings.waysOn, [name]: way } })}
              >
                <Options
                  of={{
                    "": "Leave it",
                    ...Object.fromEntries(Object.entries(waysOn).map(([key, way]) => [key, way.label])),
                  }}
                />
              </Select>
            </Field>
          ),
      )}
      {controls.guards.map((name) => (
        <GuardRow
          key={name}
          name={name}
          isProminent
          only={(name in start.policy && controls.settings) || []}
          {...policyProps}
        />
      ))}
      <ToolRulesTable tools={tools} {...policyProps} />
      {controls.switches && (
        <PromptSwitchRows
          switches={switches}
          texts={switchTexts(switches, scenarios[0]?.done ?? "", choice.policy)}
          onChange={(to) => onChange({ ...settings, switches: to })}
        />
      )}
    </div>
  );
}
