import { stringify } from "safe-stable-stringify";
import { priceChoiceFor, priceChoiceOf, useModelChoice } from "../models/model-choice.ts";
import type { ShownRun } from "../timeline/shown-run.ts";
import { useDraft } from "./draft.ts";

/** Whether the next run would differ from this one in more than its limits. */
export function useIsOtherWork(shown: ShownRun | undefined): boolean {
  const { scenario, seed, switches, request, instructions, usesOwnGuard } = useDraft();
  const choice = useModelChoice();
  const settings = shown?.run.settings;
  if (!settings) return false;
  if (usesOwnGuard) return true;
  const next = [scenario.id, switches, request, instructions];
  if (
    stringify(next) !==
    stringify([settings.scenario, settings.switches, settings.request, settings.instructions])
  )
    return true;
  if (!shown.model?.simulated) return false;
  const isSamePrice = stringify(priceChoiceOf(choice)) === stringify(priceChoiceFor(settings.price));
  return choice.kind !== "simulated" || seed !== settings.seed || !isSamePrice;
}
