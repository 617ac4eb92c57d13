/** A run with the verdicts that its exports carry. */
import { stringify } from "safe-stable-stringify";
import { itemisedUsdOf, savedUsdOf } from "../../analysis/money.ts";
import { Recording } from "../../analysis/recording.ts";
import { replay } from "../../analysis/replay.ts";
import { testabilityOf } from "../../analysis/testability.ts";
import { Timeline } from "../../analysis/timeline.ts";
import { parseWholePolicy } from "../../engine/policy-file.ts";
import type { Policy, GuardKey } from "../../engine/policy.ts";
import { PRESET_NAMES, PRESETS } from "../../engine/presets.ts";
import { eventsOf } from "../../run/events.ts";
import { successOf, type Run } from "../../run/run.ts";
import { redact } from "../../run/secrets.ts";
import { knownTotalsOf } from "../../run/totals.ts";
import type { GuardVerdict } from "../../run/values.ts";
import { LOOPSCOPE_FORMAT } from "./loopscope.ts";
import { ContentRemover, type CauseTags } from "./without-content.ts";

export interface ExportOptions {
  /** Judges the runs that no guard of Loopscope's watched. */
  policy: Policy;
  withoutContent?: boolean;
  /** A backup in Loopscope JSON holds every run exactly, even one in which a tool printed a key. */
  isBackup?: boolean;
}

export interface PlacedVerdict extends GuardVerdict {
  /** The position in the run of its event, or of the event that it judges. */
  index: number;
  isReplayed: boolean;
  isEstimate: boolean;
}

export interface JudgedRun {
  /** Without its content, where that was asked for. */
  run: Run;
  /** The file's own id for an imported run. */
  id: string;
  isWithoutContent: boolean;
  isReplayed: boolean;
  isSimulated: boolean;
  /** What gave the verdicts; `null` where the run does not say. */
  policy: Policy | null;
  verdicts: PlacedVerdict[];
  stop: PlacedVerdict | undefined;
  /** The enabled guards that a replay could and could not test. Both are empty for recorded verdicts. */
  tested: GuardKey[];
  untested: GuardKey[];
  /** What the run went on to spend after a replayed stop. */
  savedUsd: number | null;
  timeline(): Timeline;
}

/** Judges the runs of one export, in order. No key of a well-known shape is left in them. */
export function startJudging(options: ExportOptions): (run: Run) => JudgedRun {
  let place = 0;
  const tags: CauseTags | undefined = options.withoutContent ? new Map() : undefined;
  return (run) => judged(redact(run), options.policy, tags, place++);
}

export function judgeRun(run: Run, options: ExportOptions): JudgedRun {
  return startJudging(options)(run);
}

/** With `tags`, the content is left out. */
function judged(whole: Run, given: Policy, tags: CauseTags | undefined, place: number): JudgedRun {
  const isReplayed = !hasOwnVerdicts(whole);
  const own = isReplayed ? null : ownPolicyOf(whole);
  const policy = own ?? given;
  // Verdicts and marks come from the real content, since stand-ins only come close to it.
  const judgement = isReplayed ? replayed(whole, policy) : recorded(whole);
  const remover = tags && new ContentRemover(whole, policy, tags, place);
  const run = remover?.run() ?? whole;
  const verdicts = judgement.verdicts.map((verdict) => ({
    ...verdict,
    told: undefined,
    ...(remover?.verdict(verdict) ?? verdict),
  }));
  let timeline: Timeline | undefined;
  return {
    ...judgement,
    run,
    id: run.source?.id ?? run.id,
    isWithoutContent: remover !== undefined,
    isReplayed,
    isSimulated: run.events.some((event) => event.type === "leg-started" && event.model.simulated),
    policy: isReplayed ? given : own,
    verdicts,
    stop: verdicts.find(({ action }) => action === "stop"),
    timeline: () => (timeline ??= Timeline.of(run, policy, { showsTask: true })),
  };
}

/** A run from the library has no settings, but its events record each policy that guarded it. */
function ownPolicyOf({ settings, events }: Run): Policy | null {
  const policy = settings?.policy ?? eventsOf(events, "leg-started").findLast((leg) => leg.policy)?.policy;
  try {
    return policy ? parseWholePolicy({ preset: settings?.preset ?? "unguarded", policy }).policy : null;
  } catch {
    // A run from a later release may name a setting that this one lacks. Its verdicts are recorded all the same.
    return null;
  }
}

/** A run that Loopscope made keeps its verdicts through an export and an import. */
function hasOwnVerdicts({ origin, events }: Run): boolean {
  return origin === "playground" || events.some(({ type }) => type === "guard-fired" || type === "run-ended");
}

type Judgement = Pick<JudgedRun, "verdicts" | "tested" | "untested" | "savedUsd">;

function recorded({ events }: Run): Judgement {
  const verdicts = events.flatMap((event, index) =>
    event.type === "guard-fired" ? [{ ...event.verdict, index, isReplayed: false, isEstimate: false }] : [],
  );
  return { verdicts, tested: [], untested: [], savedUsd: null };
}

function replayed(run: Run, policy: Policy): Judgement {
  const recording = Recording.of(run.events, policy);
  const played = replay(recording, policy);
  return {
    verdicts: played.verdicts.map((verdict) => ({ ...verdict, isReplayed: true })),
    ...testabilityOf(recording, policy),
    savedUsd: savedUsdOf(itemisedUsdOf(run), played),
  };
}

export function policyNameOf({ run: { settings }, policy }: Pick<JudgedRun, "run" | "policy">): string {
  if (settings) return settings.preset + (Object.keys(settings.changes).length > 0 ? ", changed" : "");
  if (!policy) return "";
  const spelled = stringify(policy);
  return PRESET_NAMES.find((name) => stringify(PRESETS[name]) === spelled) ?? "custom";
}

/** What ATIF and OTLP have no field for at the level of a run. */
export function aboutRun(
  { run, id, policy, untested, isWithoutContent, isSimulated }: JudgedRun,
  parts: number,
) {
  return {
    version: LOOPSCOPE_FORMAT.version,
    parts,
    id,
    success: successOf(run),
    totals: knownTotalsOf(run),
    isSimulated,
    isWithoutContent,
    run: { ...run, events: undefined },
    policy,
    untested,
  };
}
