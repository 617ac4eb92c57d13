/** A lesson is data. Its learner predicts, watches, fixes, and then sees what the fix costs or breaks. */
import type { GuardKey } from "../engine/policy.ts";
import { eventsOf } from "../run/events.ts";
import type { JsonObject } from "../run/json.ts";
import type { PromptSwitches, Run } from "../run/run.ts";
import type { terminalRecord } from "../run/terminal-record.ts";
import type { Purpose } from "../run/values.ts";
import type { Collection } from "./collection.ts";
import type { Resumption } from "./scenarios/parentage.ts";
import type { Scenario } from "./scenarios/scenario.ts";

/** Runs of one scenario in a collection. */
export interface Batch {
  scenario: Scenario;
  runs: number;
  /** The only guard that they are recorded under. */
  maxSteps: number;
  /** What each of the lesson's remedies changes for these runs. */
  remedies?: Record<string, { scenario?: Scenario; switches?: Partial<PromptSwitches> }>;
}

/** One way to go on from a stop. */
export interface WayOn {
  resumption: Resumption;
  /** Laid over the policy of the run that goes on. */
  policy?: JsonObject;
}

/** One run that the learner's settings are tried on. */
export interface Trial {
  scenario: Scenario;
  /** Where it is not the scenario's title. */
  label?: string;
  /** Laid over the learner's policy, as in a policy file. */
  policy?: JsonObject;
  /** It is run this often in one simulated day, against a throwaway ledger, and the last run is shown. */
  timesInDay?: number;
  /** Where it stops, it is resumed with this, and the child run is shown. */
  wayOn?: WayOn;
  /** The learner chooses that from these. */
  waysOn?: Record<string, WayOn & { label: string }>;
  /** A whole collection is recorded, and its most expensive run is shown. The policy is only replayed on it. */
  batches?: Batch[];
}

export type Result = ReturnType<typeof terminalRecord> & {
  run: Run;
  /** Of all its runs, where there are several in a day. */
  dayUsd: number;
  collection?: Collection;
  /** Why it could not be resumed in the way that was chosen. */
  whyNotResumed?: string;
};

export type Results<Name extends string = string> = Record<Name, Result>;

export interface Setup {
  /** A policy file that extends `unguarded`. */
  policy: JsonObject;
  /** Those that are not named are off. */
  switches?: Partial<PromptSwitches>;
  remedy?: string;
  /** The way on that is chosen for each trial. */
  waysOn?: Record<string, string>;
}

export interface LessonClaim<Name extends string> {
  text: string;
  holds(results: Results<Name>): boolean;
}

export interface Lesson<Name extends string = string, Later extends string = string> {
  id: string;
  title: string;
  /** What the learner takes away, in one line. */
  point: string;
  scene: string;
  trials: Record<Name, Trial>;
  start: Setup;
  /** The program that calls the loop, for the code view. */
  caller?: string[];
  question: string;
  /** The one that holds under the starting settings is right. */
  predictions: LessonClaim<NoInfer<Name>>[];
  watched(results: Results<Name>): string;
  controls: {
    guards: GuardKey[];
    /** Which of their settings are offered, besides each one's slider. */
    settings?: string[];
    switches?: (keyof PromptSwitches)[];
    tools?: string[];
    /** The learner may choose one. Each has its words, under the name that batches know it by. */
    remedies?: Record<string, string>;
  };
  /** The lesson is passed when all hold together. */
  goals: LessonClaim<Name>[];
  hints: string[];
  /** Run under the settings that passed. */
  aftermath: { trials: Record<Later, Trial>; says(results: Results<Later>): string };
  /** One of the real runs that ship with the app, where it shows the same thing. */
  realRun?: { id: string; says: string };
  /** `setup` is laid over the starting one. */
  answer: { setup: Setup; why: string; code: string };
}

/** Checks that a lesson speaks only of its own trials. */
export function defineLesson<Name extends string, Later extends string>(lesson: Lesson<Name, Later>): Lesson {
  return lesson;
}

/** What the run's model calls for one purpose cost. */
export function spentOn(purpose: Purpose, { run }: Result): { calls: number; usd: number } {
  const replies = eventsOf(run.events, "model-replied").filter((reply) => reply.purpose === purpose);
  return { calls: replies.length, usd: replies.reduce((sum, { charge }) => sum + (charge.costUsd ?? 0), 0) };
}

export function isFinished({ reason, success }: Result): boolean {
  return reason === "completed" && success === true;
}
