import { cost, tokens } from "./budgets/ceiling.ts";
import { daily } from "./budgets/daily.ts";
import { deadline } from "./budgets/deadline.ts";
import { context, fuse } from "./budgets/last-resorts.ts";
import { steps } from "./budgets/steps.ts";
import { toolCalls } from "./budgets/tool-calls.ts";
import { completion } from "./checks/completion.ts";
import { measure } from "./checks/measure.ts";
import { own } from "./checks/own.ts";
import { permissions } from "./checks/permissions.ts";
import { forcedAnswer, reconcile, retries } from "./checks/recovery.ts";
import { reflection } from "./checks/reflection.ts";
import type { Guard } from "./guard.ts";
import { cycle } from "./patterns/cycle.ts";
import { delegation } from "./patterns/delegation.ts";
import { duplicate } from "./patterns/duplicate.ts";
import { errors } from "./patterns/errors.ts";
import type { Pattern } from "./patterns/pattern.ts";
import { sendOnce } from "./patterns/send-once.ts";
import { similar } from "./patterns/similar.ts";
import { stall } from "./patterns/stall.ts";
import { textLoop } from "./patterns/text-loop.ts";

export const BUDGETS = [steps, toolCalls, cost, tokens, deadline] as const;

/** All that a policy can switch on and off. Where several guards stop a run at once, the first gives the reason. */
export const POLICY_GUARDS = [
  completion,
  permissions,
  sendOnce,
  reconcile,
  duplicate,
  similar,
  errors,
  cycle,
  stall,
  textLoop,
  delegation,
  measure,
  reflection,
  ...BUDGETS,
  daily,
  retries,
  forcedAnswer,
] as const;

/** The last three are no part of a policy. */
export const GUARDS: readonly Guard[] = [...POLICY_GUARDS, context, fuse, own];

const GUARDS_BY_KEY = new Map(GUARDS.map((guard) => [guard.key, guard]));

/** A file from a later release may name a guard that this one lacks. */
export function findGuard(key: string): Guard | undefined {
  return GUARDS_BY_KEY.get(key);
}

export const PATTERNS = new Map(
  GUARDS.flatMap(({ patterns = [] }) => patterns).map((pattern) => [pattern.kind, pattern]),
);

/** Kinds come from this release's own findings, so an unknown one is a fault. */
export function patternOf(kind: string): Pattern {
  const pattern = PATTERNS.get(kind);
  if (!pattern) throw new Error(`No guard recognises loops of the kind "${kind}".`);
  return pattern;
}
