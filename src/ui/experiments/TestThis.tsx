import type { Remedy } from "../../analysis/loops/loop.ts";
import { variantFor } from "../../course/experiments/remedy-variant.ts";
import { loadRun } from "../../storage/runs.ts";
import { Button } from "../kit/Button.tsx";
import { Failure } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import { navigate, startInRunPath } from "../routing.ts";
import { keyInRun, setForm, useForms, USUAL_RUNS } from "./form.ts";

export interface LoopStart {
  runId: string;
  firstCall: number;
}

/** Opens an experiment that starts where the loop began. The remedy joins the variants that it has already. */
export function TestThis({ remedy, runId, firstCall }: LoopStart & { remedy: Remedy }) {
  const { act, error } = useAction();
  async function open() {
    const key = keyInRun(runId, firstCall);
    const variant = variantFor(remedy, await loadRun(runId), firstCall);
    const { variants = [], ...form } = useForms.getState().byStart[key] ?? {};
    const isNew = variant && !variants.some(({ name }) => name === variant.name);
    setForm(key, {
      name: "",
      runsEach: USUAL_RUNS,
      ...form,
      variants: isNew ? [...variants, variant] : variants,
    });
    navigate(startInRunPath(runId, firstCall));
  }
  return (
    <>
      <Button onClick={() => act(open)}>Test this</Button>
      <Failure error={error} />
    </>
  );
}
