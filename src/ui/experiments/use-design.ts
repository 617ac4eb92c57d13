/** Puts an experiment together from the address, the form and the chosen model. */
import { useQuery } from "@tanstack/react-query";
import { useLayoutEffect, useMemo } from "react";
import { useSearchParams } from "wouter";
import { BASELINE, withOwnNames, type Experiment, type Start } from "../../course/experiments/experiment.ts";
import { startInRun } from "../../course/experiments/start-in-run.ts";
import { SCENARIOS } from "../../course/scenarios/catalogue.ts";
import type { OwnScenario } from "../../course/scenarios/own/own-scenario.ts";
import { PRESET_LABELS } from "../../engine/names.ts";
import { InputError } from "../../run/input-error.ts";
import { loadRun } from "../../storage/runs.ts";
import { changeDraft, useDraft } from "../playground/draft.ts";
import { useOwnScenarios } from "../scenarios/own-scenarios.ts";
import { useCompiledScenarios } from "../scenarios/use-compiled-scenarios.ts";
import { keyInRun, setForm, useForms, USUAL_RUNS, type Form } from "./form.ts";

/** All of an experiment that the form decides. */
export type Design = Omit<Experiment, "version" | "id" | "model">;

export interface Designing {
  design: Design;
  form: Form;
  onChange: (change: Partial<Form>) => void;
  /** Its scenario came from a recording or with an experiment, and is not among those that can be edited. */
  isCopy: boolean;
}

const FIRST_FORM: Form = {
  name: "",
  runsEach: USUAL_RUNS,
  variants: (["classic", "balanced"] as const).map((preset) => ({
    name: `Policy: ${PRESET_LABELS[preset]}`,
    policy: { extends: preset },
  })),
};

/** `opened` is the experiment that the address names, whose design the form then starts from. */
export function useDesign(opened: Experiment | undefined): { designing?: Designing; error: Error | null } {
  const [params] = useSearchParams();
  const [runId, call] = [params.get("run"), params.get("call") ?? "0"];
  const { data: own, error } = useOwnScenarios();
  const { scenario, request, instructions, switches, seed } = useDraft();
  useScenarioInAddress(params.get("scenario") ?? scenario.id);
  const inRun = useQuery({
    queryKey: ["scenarios", "start", runId, call],
    enabled: runId !== null && own !== undefined,
    async queryFn() {
      if (!/^\d+$/.test(call)) throw new InputError("The call to start from must be a whole number.");
      return startInRun(await loadRun(runId ?? ""), Number(call), own);
    },
  });

  const [key, firstForm] = useMemo((): [string, Form] => {
    if (runId !== null) return [keyInRun(runId, Number(call)), { name: "", runsEach: 1, variants: [] }];
    if (!opened) return [`scenario ${scenario.id}`, FIRST_FORM];
    const { id, policy, runsEach, variants } = opened;
    return [`experiment ${id}`, { name: "", policy, runsEach, variants: variants.slice(1) }];
  }, [runId, call, opened, scenario.id]);
  const form = useForms(({ byStart }) => byStart[key]) ?? firstForm;

  const designing = useMemo(() => {
    const start =
      runId !== null
        ? inRun.data
        : (opened?.start ?? { scenario: scenario.id, request, instructions, switches });
    if (!start || !own) return undefined;
    const { name, policy, runsEach, variants, check } = form;
    const stored = own.find(({ id }) => id === idOf(start));
    return {
      design: {
        name,
        policy,
        runsEach,
        seed,
        variants: withOwnNames([BASELINE, ...variants]),
        start: { ...start, scenario: stored ?? withCheck(start.scenario, check) },
      },
      form,
      onChange: (change: Partial<Form>) => setForm(key, { ...form, ...change }),
      isCopy: !stored && typeof start.scenario !== "string",
    };
  }, [runId, inRun.data, opened, scenario.id, request, instructions, switches, seed, own, form, key]);
  return { designing, error: error ?? inRun.error };
}

/** The draft follows the address, and any edit to its scenario. */
function useScenarioInAddress(id: string): void {
  const own = useCompiledScenarios();
  useLayoutEffect(() => {
    const scenario = [...SCENARIOS, ...(own ?? [])].find((one) => one.id === id);
    if (scenario) changeDraft({ scenario });
  }, [id, own]);
}

function idOf({ scenario }: Start): string {
  return typeof scenario === "string" ? scenario : scenario.id;
}

function withCheck(scenario: Start["scenario"], check: OwnScenario["check"] | undefined): Start["scenario"] {
  return typeof scenario === "string" || !check ? scenario : { ...scenario, check };
}
