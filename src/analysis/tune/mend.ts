/** Changes a policy's guards, as narrowly as it can, until they leave the good runs alone. */
import { findGuard } from "../../engine/guards.ts";
import { guardLabel } from "../../engine/names.ts";
import { isGuardKey, type Policy } from "../../engine/policy.ts";
import { withoutBudgets } from "../../engine/presets.ts";
import { ruleFor, type ToolRule } from "../../engine/tool-rules.ts";
import type { ToolKind } from "../../run/values.ts";
import { replay } from "../replay.ts";
import { mapPausing, type Pause } from "./pausing.ts";
import type { Reobserve } from "./reobserve.ts";
import { toolKindsOf, type Sample } from "./sample.ts";

/** The guards may cut this share of the successes before anything is changed. */
const TOLERATED_CUT = 0.01;
const MOST_ROUNDS = 24;

/** The first refusal or stop that a good run gets. */
interface Fault {
  guard: string;
  /** The position of its event in the run. */
  index: number;
  tool: string | undefined;
  kind: ToolKind | undefined;
}

interface Remedy {
  policy: Policy;
  /** What it changes and why, for the user. The tools that share a reason are listed after it. */
  reason: string;
  tool?: string;
}

export interface Mended {
  policy: Policy;
  reasons: string[];
  /** The successes that the guards cut all the same. */
  stillCut: number;
}

interface Material {
  successes: readonly Sample[];
  failures: readonly Sample[];
  reobserve: Reobserve;
  pause: Pause;
}

export async function mendGuards(
  base: Policy,
  { successes, failures, reobserve, pause }: Material,
): Promise<Mended> {
  async function faultsUnder(policy: Policy) {
    const guards = withoutBudgets(policy);
    return mapPausing(await reobserve(successes, policy), pause, (sample) => firstFaultOf(sample, guards));
  }

  async function failuresStopped({ policy }: Remedy) {
    const guards = withoutBudgets(policy);
    const samples = await reobserve(failures, policy);
    const stops = await mapPausing(samples, pause, ({ recording }) => replay(recording, guards).stop);
    return stops.filter(Boolean).length;
  }

  let [policy, faults] = [base, await faultsUnder(base)];
  const reasons = new Map<string, string[]>();
  const hopeless = new Set<string>();

  async function ifItHelps(remedy: Remedy | undefined) {
    const after = remedy && (await faultsUnder(remedy.policy));
    return after && isBetter(after, faults) ? { ...remedy, faults: after } : undefined;
  }

  async function bestRemedyFor(fault: Fault) {
    if (fault.guard === "sendOnce") return undefined;
    const byKind = await ifItHelps(newKind(policy, fault));
    if (byKind) return byKind;
    const exempted = await ifItHelps(exemption(policy, fault));
    const loosened = await ifItHelps(loosening(policy, fault));
    if (!exempted || !loosened) return exempted ?? loosened;
    // Exempting the tool that does most of the work, such as a shell, is the wider change of the two.
    return (await failuresStopped(loosened)) > (await failuresStopped(exempted)) ? loosened : exempted;
  }

  for (let round = 0; round < MOST_ROUNDS && countOf(faults) > TOLERATED_CUT * successes.length; round += 1) {
    const fault = commonestOf(
      faults.filter((one) => one !== undefined).filter((one) => !hopeless.has(keyOf(one))),
    );
    if (!fault) break;
    const remedy = await bestRemedyFor(fault);
    if (remedy) {
      ({ policy, faults } = remedy);
      const tools = reasons.get(remedy.reason) ?? [];
      reasons.set(remedy.reason, remedy.tool === undefined ? tools : [...tools, remedy.tool]);
    } else {
      hopeless.add(keyOf(fault));
    }
  }
  const sentences = [...reasons].map(([reason, tools]) =>
    tools.length > 0 ? `${reason}: ${tools.join(", ")}.` : `${reason}.`,
  );
  // A second send cannot be taken back, so only the user may lift that protection.
  const resent = new Set(faults.flatMap((fault) => (fault?.guard === "sendOnce" && fault.tool) || []));
  if (resent.size > 0)
    sentences.push(
      `Good runs send the same thing twice with ${[...resent].join(", ")}, which this policy still refuses. If a second send is safe, set the tool's kind to write.`,
    );
  return { policy, reasons: sentences, stillCut: countOf(faults) };
}

type Faults = readonly (Fault | undefined)[];

function firstFaultOf(sample: Sample, guards: Policy): Fault | undefined {
  const { recording } = sample;
  const { verdicts } = replay(recording, guards);
  const first = verdicts.find(({ action }) => action === "refuse" || action === "stop");
  if (!first) return undefined;
  const seen = recording.moments.find(({ index }) => index === first.index)?.seen;
  // The depth is a fault of the agent, whichever tool it was about to call.
  const tool = seen && "tool" in seen && first.guard !== "delegation" ? seen.tool : undefined;
  return {
    guard: first.guard,
    index: first.index,
    tool,
    kind: tool === undefined ? undefined : toolKindsOf(sample).get(tool),
  };
}

const countOf = (faults: Faults) => faults.filter(Boolean).length;
const keyOf = ({ guard, tool }: Fault) => `${guard} ${tool}`;

function commonestOf(faults: readonly Fault[]): Fault | undefined {
  const counts = new Map<string, number>();
  for (const fault of faults) counts.set(keyOf(fault), (counts.get(keyOf(fault)) ?? 0) + 1);
  const most = Math.max(...counts.values());
  return faults.find((fault) => counts.get(keyOf(fault)) === most);
}

/** A run may have two faults, so a change also helps where it only lets runs get further. */
function isBetter(after: Faults, before: Faults): boolean {
  if (countOf(after) !== countOf(before)) return countOf(after) < countOf(before);
  const reachOf = (faults: Faults) => faults.reduce((sum, fault) => sum + (fault?.index ?? 0), 0);
  return reachOf(after) > reachOf(before);
}

function withRule(policy: Policy, tool: string, rule: ToolRule): Policy {
  return { ...policy, tools: { ...policy.tools, [tool]: { ...ruleFor(policy, tool), ...rule } } };
}

function newKind(policy: Policy, { tool, kind }: Fault): Remedy | undefined {
  if (tool === undefined || (kind !== "read" && kind !== "auto")) return undefined;
  return {
    policy: withRule(policy, tool, { kind: "poll" }),
    reason: "Good runs repeat these tools, so they are treated as polls",
    tool,
  };
}

function exemption(policy: Policy, { tool }: Fault): Remedy | undefined {
  if (tool === undefined) return undefined;
  return {
    policy: withRule(policy, tool, { exempt: true }),
    reason:
      "The loop guards cut good runs at these tools, so they are exempt and only the budgets limit them",
    tool,
  };
}

function loosening(policy: Policy, { guard }: Fault): Remedy | undefined {
  const settings = isGuardKey(guard) && policy[guard];
  const looser = settings ? findGuard(guard)?.loosen?.(settings) : undefined;
  if (looser === undefined) return undefined;
  return {
    policy: { ...policy, [guard]: looser },
    reason: `It ${looser ? "loosens" : "switches off"} "${guardLabel(guard)}", which cut too many successes`,
  };
}
