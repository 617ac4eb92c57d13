/** Entries in words, for the timeline on screen and in the terminal. */
import { withoutPartialMark } from "../agent/answer.ts";
import { guardLabel } from "../engine/names.ts";
import { parseReflection } from "../engine/read/reflection.ts";
import { asText, isObject, type Json } from "../run/json.ts";
import { callsIn } from "../run/pairing.ts";
import { addKnown, tokensOf } from "../run/totals.ts";
import { fullNameOf, type GuardVerdict } from "../run/values.ts";
import { clip, formatDuration, formatTokens, formatUsd, plural, REASON_HEADLINES } from "../run/words.ts";
import {
  isIdle,
  modelCallOf,
  type CallEntry,
  type Entry,
  type ModelEntry,
  type NoteEntry,
} from "./entries.ts";

export type Tone = "new" | "repeat" | "reflection" | "stop" | "plain";

export interface Marker {
  text: string;
  tone: Tone;
}

const LINE_CHARS = 200;

export function describeArgs(args: Json): string {
  if (args === null) return "(arguments not recorded)";
  if (!isObject(args)) return asText(args);
  const entries = Object.entries(args);
  const spell = (value: Json) =>
    typeof value === "string" && value !== "" && !/\s/.test(value)
      ? value
      : withEdgesShown(JSON.stringify(value));
  return entries
    .map(([key, value]) =>
      entries.length === 1 && typeof value === "string" ? spell(value) : `${key}=${spell(value)}`,
    )
    .join(" ");
}

/** Spaces at either end of a quoted text can be all that tells two calls apart. */
function withEdgesShown(json: string): string {
  // With `+`, a gap of megabytes would overflow. See `run/long-stretches.ts`.
  return json.replace(/(?<=^") *|(?<! ) *(?="$)/g, (spaces) => "␣".repeat(spaces.length));
}

export function describe(entry: Entry): string {
  return clip(fullLine(entry), LINE_CHARS).replace(/\s+/g, " ").trim();
}

function fullLine(entry: Entry): string {
  switch (entry.type) {
    case "call":
      return `${fullNameOf(entry.request)} ${describeArgs(entry.request.args)}`;
    case "model":
      return modelLine(entry);
    case "stop":
      return entry.verdicts[0]?.evidence.sentence ?? "";
    case "note":
      return noteLine(entry);
  }
}

function modelLine(entry: ModelEntry): string {
  const { request, outcome } = entry;
  if (!outcome)
    return request.waitMs > 0
      ? `Retrying after ${formatDuration(request.waitMs)}…`
      : "Waiting for the model…";
  if (outcome.type === "model-failed") return outcome.message;
  if (callsIn(entry) > 0) return `Asks for ${plural(callsIn(entry), "call")}. ${outcome.text}`;
  if (request.purpose !== "reflection") return withoutPartialMark(outcome.text) || "(an empty reply)";
  const { ready, missing } = parseReflection(outcome.text);
  return ready ? "Ready to answer" : `Still missing: ${missing}`;
}

function noteLine({ event }: NoteEntry): string {
  if (event.type === "user-said") return event.text;
  if (event.type === "tools-skipped") return `${plural(event.count, "more call")} in this reply did not run.`;
  if (event.type === "compacted")
    return "The history was shortened, so reading something again is no repeat.";
  const { continues, agent, model, depth } = event;
  if (!continues && depth)
    return `The run goes on as ${agent}, ${plural(depth, "level")} down, on ${model.name}`;
  if (!continues) return `The run goes on as ${agent}, on ${model.name}`;
  if (continues.how === "fork") return "All above is copied from the parent run. From here it runs anew.";
  return `The parent run ended here. ${REASON_HEADLINES[continues.reason]}${continues.guard ? `, by ${guardLabel(continues.guard)}` : ""}.`;
}

/** What the model calls on these rows used. A "~" marks an estimate. */
export function chargesOf(entries: Entry[]): { tokens?: string; cost?: string } {
  const outcomes = entries.flatMap((entry) => modelCallOf(entry)?.outcome ?? []);
  const charges = outcomes.flatMap(({ charge }) => charge ?? []);
  if (charges.length === 0) return {};
  const about = outcomes.some((one) => one.charge && one.estimated !== false) ? "~" : "";
  const tokens = charges.reduce((sum, { usage }) => sum + tokensOf(usage), 0);
  const costUsd = charges.map((charge) => charge.costUsd).reduce(addKnown, 0);
  return {
    tokens: charges.some(({ usage }) => usage) ? about + formatTokens(tokens) : undefined,
    cost: costUsd === null ? "unknown" : about + formatUsd(costUsd),
  };
}

export function markersOf(entry: Entry): Marker[] {
  switch (entry.type) {
    case "call":
      return callMarkers(entry).filter((marker) => marker !== undefined);
    case "model":
      return modelMarkers(entry).filter((marker) => marker !== undefined);
    case "stop":
      return entry.verdicts.map(({ guard, isObserved }, place) => {
        const stopped = isObserved ? "would have stopped here" : "stopped";
        return mark(
          place === 0 ? `${stopped}: ${entry.name()}` : guardLabel(guard),
          isObserved ? "repeat" : "stop",
        );
      });
    case "note":
      return [noteMarker(entry)];
  }
}

function mark(text: string, tone: Tone = "plain"): Marker {
  return { text, tone };
}

function verdictMarker(verdicts: GuardVerdict[], action: "warn" | "reject"): Marker | undefined {
  const verdict = verdicts.find((one) => one.action === action);
  return verdict && mark(`${verdict.isObserved ? "would have been " : ""}${action}ed`, "repeat");
}

function noteMarker({ event }: NoteEntry): Marker {
  if (event.type === "user-said") return mark(event.injected ? "sent back" : "user");
  if (event.type !== "leg-started") return mark(event.type === "compacted" ? "history shortened" : "skipped");
  return mark(event.continues ? `${event.continues.how === "fork" ? "forked" : "resumed"} here` : "handoff");
}

function callMarkers(entry: CallEntry): (Marker | undefined)[] {
  const { request, echo, result, recoveries, verdicts } = entry;
  const isRefused = result?.status === "refused";
  const link =
    echo && `${echo.how === "same" ? "same as" : "like"} call ${echo.of}${isRefused ? ", refused" : ""}`;
  const retries = recoveries.filter(({ type }) => type === "tool-retried").length;
  return [
    retries > 0 ? mark(`retried ${retries}×`) : undefined,
    recoveries.length > retries ? mark("checked afterwards") : undefined,
    request.lane === undefined ? undefined : mark("sub-agent"),
    link ? mark(link, isIdle(entry) ? "repeat" : "plain") : undefined,
    isRefused && !link ? mark("refused", "stop") : resultMarker(entry),
    entry.wouldBeRefused ? mark("would have been refused", "repeat") : undefined,
    result?.ranWithNote ? mark("told it is a repeat", "repeat") : undefined,
    result?.isInferred ? mark("result inferred") : undefined,
    verdictMarker(verdicts, "warn"),
  ];
}

function resultMarker({ result, seen, sendsAgain }: CallEntry): Marker | undefined {
  if (result?.status === "in-doubt") return mark("may have happened", "stop");
  if (!seen) return undefined;
  if (seen.cause !== null) return seen.gain === "nothing" ? mark("same error", "repeat") : mark("error");
  if (sendsAgain) return mark("sent again", "stop");
  return {
    change: mark("changed", "new"),
    evidence: mark("new", "new"),
    familiar: mark(seen.signs.includes("miss") ? "found nothing" : "seen before"),
    wait: mark("waiting"),
    nothing: mark("nothing new"),
    unknown: mark("not recorded"),
  }[seen.gain];
}

function modelMarkers(entry: ModelEntry): (Marker | undefined)[] {
  const { request, outcome, verdicts } = entry;
  const isReply = outcome?.type === "model-replied";
  const byPurpose = {
    step:
      isReply && callsIn(entry) === 0 ? mark(request.lane === undefined ? "answer" : "sub-agent") : undefined,
    reflection: mark("reflection", "reflection"),
    answer: mark("answer"),
    "forced-answer": mark("forced answer", "stop"),
  };
  return [
    request.retry > 0 ? mark(`retry ${request.retry}`) : undefined,
    entry.isTextLoop ? mark("repeated text", "repeat") : byPurpose[request.purpose],
    outcome?.type === "model-failed" ? mark("call failed", "stop") : undefined,
    isReply && outcome.cutShort ? mark("cut short", "repeat") : undefined,
    verdictMarker(verdicts, "reject"),
    verdictMarker(verdicts, "warn"),
  ];
}
