import type { Evidence, GuardVerdict, StopReason } from "../run/values.ts";

/** A verdict before the judge adds who gave it and where. */
export type VerdictDraft = Omit<GuardVerdict, "guard" | "toolCall">;

type Facts = Partial<Omit<Evidence, "sentence">>;

export function verdictOf(
  action: GuardVerdict["action"],
  sentence: string,
  facts: Facts = {},
  told?: string,
): VerdictDraft {
  const evidence = { calls: [], measured: null, limit: null, ...facts, sentence };
  return told === undefined ? { action, evidence } : { action, evidence, told };
}

export function stop(reason: StopReason, sentence: string, facts?: Facts): VerdictDraft {
  return { ...verdictOf("stop", sentence, facts), reason };
}

/** A guard gives one verdict at a time, and a stop comes before any other. */
export function stronger(a: VerdictDraft | undefined, b: VerdictDraft | undefined): VerdictDraft | undefined {
  return a?.action !== "stop" && b?.action === "stop" ? b : (a ?? b);
}

/** Whether these verdicts, given on a call, keep it from running. */
export function withholds(verdicts: readonly GuardVerdict[]): boolean {
  return verdicts.some(({ action }) => action === "refuse" || action === "stop");
}
