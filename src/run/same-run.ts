/**
 * Decides whether two imports are the same run: an exact copy, or the same log read after it has grown. In doubt they
 * count as different.
 */
import { stringify } from "safe-stable-stringify";
import { digestOf } from "./digest.ts";
import { eventsOf, type RunEvent } from "./events.ts";
import { quickHashOf } from "./quick-hash.ts";
import { endOf, type Run } from "./run.ts";

/** What an export without content has in the place of a text. */
export const LEFT_OUT = "(left out)";

/** A hash of a run's id and events. The file's name is left out, and keys are sorted, since a copy may differ in those. */
export function contentDigestOf(run: Run): string {
  return digestOf(stringify([ownIdOf(run), run.events]));
}

/** Equal for copies of one run. */
export function fingerprintOf(run: Run, digest = contentDigestOf(run)): string {
  return digestOf(stringify([digest, ...circumstancesOf(run)]));
}

/**
 * Equal for the same runs as `fingerprintOf`, and many times as fast, for a key that is not kept. The fingerprint is
 * stored, so its method cannot change.
 */
export function copyKeyOf(run: Run): string {
  return stringify([ownIdOf(run), quickHashOf(run.events), ...circumstancesOf(run)]);
}

function ownIdOf({ id, source }: Run): string {
  return source?.id.replace(source.file, "") ?? id;
}

/** Unrelated runs exported without content can have equal events, so their id, label and source count too. */
function circumstancesOf(run: Run): unknown[] {
  return [run.startedAt, ...(isAnonymous(run) ? [run.id, run.label, { ...run.source, file: "" }] : [])];
}

/**
 * A key that stays the same as a log grows. An unrelated run that reuses the id shares it, so confirm with
 * `isStartOf`.
 */
export function lineageOf({ id, source }: Run): string {
  return source ? `${source.format} ${source.id}` : id;
}

/** All that `isStartOf` compares, without the run's text, so that many can be kept. */
export type RunOutline = ReturnType<typeof outlineOf>;

export function outlineOf(run: Run) {
  const { source, startedAt, events } = run;
  const firstCall = events.find(({ type }) => type === "model-requested" || type === "tool-requested");
  const success = source?.success ?? null;
  return {
    lineage: lineageOf(run),
    isAnonymous: isAnonymous(run),
    startedAt,
    firstCallMs: Date.parse(startedAt ?? "") + (firstCall?.atMs ?? NaN),
    setup: setupOf(run),
    promptSizes: promptSizesOf(run),
    lines: linesByLaneOf(events),
    success,
    // A run that has ended, or that its file has judged, cannot grow.
    isFinished: success !== null || endOf(events) !== undefined,
  };
}

/** Whether `whole` is the log of `part`, at the same length or longer. An unfinished log may lack results and counts. */
export function isStartOf(part: RunOutline, whole: RunOutline): boolean {
  if (part.lineage !== whole.lineage || part.isAnonymous || whole.isAnonymous) return false;
  // A trace's root span is written last and can move its start time, so a matching first call is accepted too.
  const beganTogether =
    part.startedAt === whole.startedAt || Math.abs(part.firstCallMs - whole.firstCallMs) <= 1;
  if (!beganTogether || !agree(part.setup, whole.setup)) return false;
  if (!agree(part.promptSizes.slice(0, -1), whole.promptSizes) || !begins(part.lines, whole.lines))
    return false;
  return !part.isFinished || (begins(whole.lines, part.lines) && agree([part.success], [whole.success]));
}

/**
 * Whether these may be one trace, imported by two releases. Importers can differ on a tool's name or on who said
 * what, but rarely on what the model wrote and when.
 */
export function isSameRecord(one: Run, other: Run): boolean {
  const recordOf = ({ source, startedAt, events }: Run) =>
    stringify([
      source?.id,
      source?.file,
      startedAt,
      eventsOf(events, "user-said")[0]?.text,
      eventsOf(events, "model-replied").map(({ atMs, text, charge }) => [atMs, text, charge.usage]),
      [...new Set(eventsOf(events, "tool-requested").map(({ args }) => stringify(args)))],
    ]);
  return !isAnonymous(one) && recordOf(one) === recordOf(other);
}

/**
 * An imported run without content. Its id may be generic, such as "run-1", and its text is all placeholders, so
 * neither identifies it.
 */
function isAnonymous({ origin, source, events }: Run): boolean {
  const isLeftOut = (event: RunEvent) => "facts" in event || ("text" in event && event.text === LEFT_OUT);
  return origin === "import" && (source?.file === "" || events.some(isLeftOut));
}

/** The system prompt and the first model. An import lists its models in one name, or calls them "unknown". */
function setupOf({ events }: Run): (string | undefined)[] {
  const [leg] = eventsOf(events, "leg-started");
  const model = leg?.model.name.split(", ")[0];
  return [leg?.system ? quickHashOf(leg.system) : undefined, model === "unknown" ? undefined : model];
}

function promptSizesOf({ events }: Run): (number | undefined)[] {
  return eventsOf(events, "model-replied")
    .filter(({ lane }) => lane === undefined)
    .map(({ charge }) => charge.usage?.inputTokens);
}

/** Whether the lists are equal wherever both have a value. */
function agree<Value>(one: Value[], other: Value[]): boolean {
  return one.every((value, place) => (value ?? null) === null || value === (other[place] ?? value));
}

type LinesByLane = Map<string | undefined, (string | null)[]>;

function begins(shorter: LinesByLane, longer: LinesByLane): boolean {
  return [...shorter].every(([lane, lines]) =>
    lines.every((line, place) => line === null || line === longer.get(lane)?.[place]),
  );
}

/** Hashes of what was said, called and returned, in order. Lanes are kept apart, since their work may overlap in time. */
function linesByLaneOf(events: readonly RunEvent[]): LinesByLane {
  const byLane: LinesByLane = new Map();
  for (const event of events) {
    const lines = byLane.get(event.lane) ?? [];
    if (event.type === "tool-requested") lines.push(quickHashOf([event.tool, event.args]));
    else if ("text" in event && (event.text || event.type === "tool-returned"))
      lines.push(typeof event.text === "string" ? quickHashOf(event.text) : null);
    byLane.set(event.lane, lines);
  }
  return byLane;
}
