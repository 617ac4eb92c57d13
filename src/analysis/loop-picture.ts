/** A policy as one short loop. It is a picture to learn from, and is never run. */
import { forcedAnswer, retries } from "../engine/checks/recovery.ts";
import { reflection } from "../engine/checks/reflection.ts";
import type { Place } from "../engine/guard.ts";
import { GUARDS } from "../engine/guards.ts";
import { DEFAULTS, isGuardKey, type Policy } from "../engine/policy.ts";
import { callsIn } from "../run/pairing.ts";
import type { Entry } from "./entries.ts";

export interface Line {
  /** A guard's key, or a name for one of the loop's own lines. */
  owner: string;
  depth: number;
  /** A "#" stands for the guard's main setting. */
  text: string;
  isOff: boolean;
}

const LOOP: (
  | readonly [depth: number, owner: string, text: string]
  | readonly [depth: number, place: Place]
)[] = [
  [0, "loop", "while (true) {"],
  [1, "beforeModel"],
  [1, "model", "const reply = await model(history, tools);"],
  [1, "afterModel"],
  [1, "failure", 'if (reply.error) return stop("failed");'],
  [1, "answer", 'if (reply.isAnswer) return stop("completed");'],
  [1, "calls", "for (const call of reply.calls) {"],
  [2, "beforeCall"],
  [2, "tool", "history.push(await run(call));"],
  [2, "afterCall"],
  [1, "calls-end", "}"],
  [1, "afterStep"],
  [0, "loop-end", "}"],
  [0, "afterStop"],
];

/** The guards that `shows` picks, in the order in which they are asked. */
export function pictureOf(policy: Policy, shows: (guard: string) => boolean): Line[] {
  const guards = GUARDS.filter(({ key }) => shows(key));
  return LOOP.flatMap((part) => {
    if (part.length === 3) return { depth: part[0], owner: part[1], text: part[2], isOff: false };
    const [depth, place] = part;
    return guards.flatMap((guard) => {
      const { key: owner } = guard;
      const [settings, isOff] = isGuardKey(owner)
        ? [policy[owner] || DEFAULTS[owner], !policy[owner]]
        : [{}, false];
      return (guard.code(settings)[place] ?? []).map((text) => ({ depth, owner, text, isOff }));
    });
  });
}

/** The line that had the last word on an entry. A stop has an entry of its own, straight after the one that led to it. */
export function lineThatActed(
  lines: readonly Line[],
  entries: readonly Entry[],
  index: number,
): Line | undefined {
  const place = entries.findIndex((one) => one.index === index);
  const [entry, next] = [entries[place], entries[place + 1]];
  if (!entry) return undefined;
  const isStopped = next?.type === "stop" && next.verdicts[0]?.reason !== "budget_exceeded";
  const verdict = (isStopped ? next : entry).verdicts.find(({ action }) => action !== "mark");
  const owner = verdict?.guard ?? ownerOf(entry);
  const own = lines.filter((line) => line.owner === owner && !line.isOff);
  if (verdict?.reason === "failed") return own[0];
  return own.find(({ text }) => text.includes(verdict?.action === "stop" ? "return" : "continue")) ?? own[0];
}

function ownerOf(entry: Entry): string | undefined {
  if (entry.type === "call") return "tool";
  if (entry.type !== "model") return undefined;
  const { request, outcome } = entry;
  if (request.purpose === "reflection") return reflection.key;
  if (request.purpose === "forced-answer") return forcedAnswer.key;
  if (!outcome) return request.retry > 0 ? retries.key : "model";
  if (outcome.type === "model-failed") return "failure";
  return callsIn(entry) > 0 ? "model" : "answer";
}
