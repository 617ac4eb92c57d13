/** OTLP/JSON: a trace for each run, with a span for each agent, model call and tool call. */
import { digestOf } from "../../run/digest.ts";
import { endOf, successOf } from "../../run/run.ts";
import { agentWork, modelWork, toolWork, type Work } from "./genai.ts";
import { aboutRun, type JudgedRun, type PlacedVerdict } from "./judged-run.ts";
import {
  attributeList,
  integer,
  later,
  nanosAt,
  withTimes,
  type Attributes,
  type Interval,
} from "./otlp-values.ts";
import { partsOf, type CallPart, type MessagePart } from "./parts.ts";
import { Holdback, JSON_FILE, JSON_LINES, toStrictJson, type Writer } from "./writer.ts";

interface Span extends Work, Interval {
  parent?: Span;
  events?: { name: string; at: bigint; attributes: Attributes }[];
}

/** One request, or where that is too large, a request for each span: the JSON Lines of OTLP's file exporter. */
export function otlpWriter(mostChars: number): Writer<JudgedRun> {
  const spans = new Holdback(mostChars);
  let place = 0;
  return {
    add(run) {
      const written = traceOf(run, place).map((span) => toStrictJson(span).trimEnd());
      place += 1;
      return spans.pass(written).map((span) => requestOf([span]));
    },
    end: () => (spans.isLarge ? { text: "", ...JSON_LINES } : { text: requestOf(spans.held), ...JSON_FILE }),
  };
}

const RESOURCE = JSON.stringify({ attributes: attributeList({ "service.name": "loopscope" }) });

/** The spans are JSON already. */
function requestOf(spans: string[]): string {
  const scope = `{"scope":{"name":"loopscope"},"spans":[${spans.join(",")}]}`;
  return `{"resourceSpans":[{"resource":${RESOURCE},"scopeSpans":[${scope}]}]}\n`;
}

function hexIdOf(text: string, digits: number): string {
  return digestOf(text).slice(0, digits);
}

/** Ids come from what is exported, so that the same export gives the same file and equal ids are never merged. */
function traceOf(judged: JudgedRun, place: number) {
  const traceId = hexIdOf(JSON.stringify([place, judged.run]), 32);
  const spans = spansOf(judged);
  const ids = new Map<Span | undefined, string>(
    spans.map((span, number) => [span, hexIdOf(traceId + number, 16)]),
  );
  return spans.map((span) => ({
    traceId,
    spanId: ids.get(span),
    parentSpanId: ids.get(span.parent),
    name: span.name,
    kind: span.kind,
    startTimeUnixNano: String(span.start),
    endTimeUnixNano: String(span.end),
    attributes: attributeList({ "gen_ai.conversation.id": judged.id, ...span.attributes }),
    events: span.events?.map(({ name, at, attributes }) => ({
      timeUnixNano: String(at),
      name,
      attributes: attributeList(attributes),
    })),
    status: span.status,
  }));
}

function spansOf(judged: JudgedRun): Span[] {
  const { run, verdicts } = judged;
  const parts = partsOf(run.events);
  const leg = run.events.find((event) => event.type === "leg-started");
  const events = verdicts.map((verdict) => ({
    name: "loopscope.verdict",
    at: nanosAt(run, run.events[verdict.index]?.atMs ?? 0),
    attributes: verdictAttributes(verdict),
  }));
  const root: Span = {
    ...agentWork(leg?.agent ?? "agent", leg?.model, runAttributes(judged, parts.length)),
    start: nanosAt(run, 0),
    end: nanosAt(run, run.events.at(-1)?.atMs ?? 0),
    events,
  };
  const spans = [root];
  const lanes = new Map<string | undefined, { parent: Span; fresh: (MessagePart | CallPart)[] }>();
  lanes.set(undefined, { parent: root, fresh: [] });

  for (const { part, start, end } of withTimes(run, parts)) {
    let lane = lanes.get(part.lane);
    if (!lane) {
      const starter = lanes.get(part.parentLane)?.parent ?? root;
      lane = { parent: { ...agentWork(part.agent, leg?.model), start, end, parent: starter }, fresh: [] };
      lanes.set(part.lane, lane);
      spans.push(lane.parent);
    }
    const { parent, fresh } = lane;
    for (let span: Span | undefined = parent; span; span = span.parent) span.end = later(span.end, end);

    if (part.type === "model") spans.push({ ...modelWork(part, fresh.splice(0)), start, end, parent });
    else fresh.push(part);
    if (part.type === "call") spans.push({ ...toolWork(part), start, end, parent });
    if (part.type === "message") events.push({ ...messageEvent(part), at: start });
  }
  events.sort((a, b) => Number(a.at - b.at));
  return spans;
}

function runAttributes(judged: JudgedRun, parts: number): Attributes {
  const { run, isSimulated } = judged;
  return {
    "loopscope.stop_reason": endOf(run.events)?.reason,
    "loopscope.success": successOf(run),
    "loopscope.scores": run.source?.scores,
    "loopscope.simulated": isSimulated,
    "loopscope.cost_is_estimate": run.source?.hasEstimatedCost ?? false,
    "loopscope.times_are_made_up": run.startedAt === null,
    "loopscope.run": aboutRun(judged, parts),
  };
}

function messageEvent({ event, agent, text, outline }: MessagePart) {
  return {
    name: `loopscope.${event.type.replace("-", "_")}`,
    attributes: { "gen_ai.agent.name": agent, "loopscope.text": text, "loopscope.part": outline },
  };
}

function verdictAttributes(verdict: PlacedVerdict): Attributes {
  const { guard, action, reason, toolCall, evidence, isReplayed, isObserved, isEstimate } = verdict;
  return {
    "loopscope.guard": guard,
    "loopscope.action": action,
    "loopscope.reason": reason,
    "loopscope.tool_call": integer(toolCall),
    "loopscope.evidence": evidence.sentence,
    "loopscope.measured": evidence.measured,
    "loopscope.limit": evidence.limit,
    "loopscope.replayed": isReplayed,
    "loopscope.observed": isObserved,
    "loopscope.estimate": isEstimate,
  };
}
