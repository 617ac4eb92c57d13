import { formatSetting } from "../../engine/names.ts";
import { GUARD_KEYS, GUARD_OF, type GuardKey } from "../../engine/policy.ts";
import { BUDGET_KEYS } from "../../engine/presets.ts";
import type { WatchStatus } from "../../formats/watch-feed.ts";
import type { JsonObject } from "../../run/json.ts";
import { formatList, formatUsd, forShell } from "../../run/words.ts";

/** The guards that can act on an agent's traffic. The others need Loopscope's own loop, or a check of the task. */
const LOOP_GUARDS = GUARD_KEYS.filter((key) => GUARD_OF[key].patterns);

export function introLines(link: string, status: WatchStatus): string[] {
  const { mode, addresses, upstreams, following, out, command, budget } = status;
  return [
    `Loopscope is at ${link}`,
    mode === "enforce"
      ? "Enforcing: a run that goes through the proxy is stopped at a limit."
      : `Observing: ${budget ? "only --budget stops a run" : "nothing is stopped"}. Add --enforce to stop runs.`,
    ...(budget ? [`Budget: ${formatUsd(budget.maxUsd)} for all calls together`] : []),
    ...policyLines(status.policy),
    `Forwarding to ${formatList(Object.values(upstreams))}`,
    ...following.map((folder) => `Following ${folder}`),
    `Writing runs to ${out}`,
    ...(command === null
      ? [
          "Point an agent here with one of:",
          `  OPENAI_BASE_URL=${addresses.openai}`,
          `  ANTHROPIC_BASE_URL=${addresses.anthropic}`,
          ...(addresses.azure ? [`  AZURE_OPENAI_ENDPOINT=${addresses.azure}`] : []),
          `  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=${addresses.otlp}`,
        ]
      : []),
  ];
}

export function howToLook(out: string): string {
  return `To look at the runs, run this and open its link: loopscope watch --out ${forShell(out)}`;
}

export function policyLines({ name, policy }: WatchStatus["policy"]): string[] {
  function listOf(sections: readonly GuardKey[]): string {
    const named = sections.flatMap((section) => {
      const settings: JsonObject | false = policy[section];
      const { label, main } = GUARD_OF[section];
      if (!settings) return [];
      return main ? `${label} (${formatSetting([section, main.key], settings[main.key] ?? null)})` : label;
    });
    return named.join(", ") || "none";
  }
  const tools = Object.keys(policy.tools);
  return [
    `Policy: ${name}`,
    `  Loop guards: ${listOf(LOOP_GUARDS)}`,
    `  Budgets: ${listOf([...BUDGET_KEYS, "daily"])}`,
    ...(policy.forcedAnswer
      ? []
      : ["  Forced answer: off, so an enforced stop can reach the agent as an error"]),
    ...(tools.length > 0 ? [`  Rules for tools: ${tools.join(", ")}`] : []),
  ];
}
