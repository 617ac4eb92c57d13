import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { PRESET_LABELS } from "../../engine/names.ts";
import { changesOf } from "../../engine/policy-file.ts";
import { GUARD_OF, type GuardKey } from "../../engine/policy.ts";
import { messageOf, plural } from "../../run/words.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Field, Options, Select, Switch, TextInput } from "../kit/Controls.tsx";
import { Hint } from "../kit/Text.tsx";
import { useIsSimulated } from "../models/model-choice.ts";
import { CostCeiling } from "../playground/CostCeiling.tsx";
import { useDraft } from "../playground/draft.ts";
import { policyName, SLIDING_LABELS } from "../policy/guard-controls.ts";
import type { Arm } from "./experiment-job.ts";
import { settingArms, usePolicyArms } from "./use-arms.ts";

const REPEATS = ["1", "3", "5", "10", "20", "50"];

/** What to vary, and how often to run it. */
export function Design({ onStart }: { onStart: (arms: Arm[], repeats: number) => void }) {
  const choice = useDraft((draft) => draft.choice);
  const isSimulated = useIsSimulated();
  const policies = usePolicyArms(choice);
  const { varied, picked, values, repeats } = useDesignForm();

  let arms: Arm[] = [];
  let problem: string | undefined;
  try {
    arms =
      varied === "policy"
        ? policies.filter(({ name }) => picked.includes(name))
        : settingArms(choice, varied, values);
  } catch (error) {
    problem = messageOf(error);
  }

  function vary(name: typeof varied) {
    const stops = name === "policy" ? [] : (GUARD_OF[name].main?.stops ?? []);
    const some = [0.1, 0.25, 0.5].map((share) => stops[Math.floor(share * stops.length)]);
    changeForm({ varied: name, values: some.join(", ") });
  }

  return (
    <Card title="Experiment">
      <Field label="Vary">
        <Select value={varied} onChange={vary}>
          <Options of={{ policy: "The whole policy", ...SLIDING_LABELS }} />
        </Select>
      </Field>
      {varied === "policy" ? (
        <div>
          {policies.map(({ name }) => (
            <Switch
              key={name}
              value={picked.includes(name)}
              onChange={(on) =>
                changeForm({ picked: on ? [...picked, name] : picked.filter((one) => one !== name) })
              }
            >
              {name}
            </Switch>
          ))}
        </div>
      ) : (
        <>
          <Field label="Values" problem={problem}>
            <TextInput value={values} onChange={(to) => changeForm({ values: to })} />
          </Field>
          <Hint>
            The rest is the Playground's policy:{" "}
            {policyName({ preset: choice.preset, changes: changesOf(choice) })}.
          </Hint>
        </>
      )}
      <Field label="Runs of each">
        <Select value={String(repeats)} onChange={(to) => changeForm({ repeats: Number(to) })}>
          <Options of={REPEATS} />
        </Select>
      </Field>
      {isSimulated && (
        <Hint>Each repeat takes the next seed, which changes little in a simulated agent.</Hint>
      )}
      {arms.length > 0 && (
        <CostCeiling
          policies={arms.flatMap((arm) => Array.from({ length: repeats }, () => arm.choice.policy))}
        />
      )}
      <Button look="primary" disabled={arms.length === 0} onClick={() => onStart(arms, repeats)}>
        Start {plural(arms.length * repeats, "run")}
      </Button>
    </Card>
  );
}

interface DesignForm {
  varied: GuardKey | "policy";
  /** The names of the policies to try. */
  picked: string[];
  values: string;
  repeats: number;
}

/** Kept for the life of the tab, so that it is still there after Back or a reload. */
const useDesignForm = create<DesignForm>()(
  persist(
    (): DesignForm => ({
      varied: "policy",
      picked: [PRESET_LABELS.unguarded, PRESET_LABELS.classic, PRESET_LABELS.balanced],
      values: "",
      repeats: 3,
    }),
    { name: "loopscope-experiment", version: 1, storage: createJSONStorage(() => sessionStorage) },
  ),
);

function changeForm(change: Partial<DesignForm>): void {
  useDesignForm.setState(change);
}
