/**
 * Two instrumentations that know nothing of each other log one model call as two spans side by side. This puts one
 * inside the other, so that they are read as the layers of one call.
 */
import type { Usage } from "../../../run/values.ts";
import type { ModelSpan, Span } from "./span.ts";
import { completedModel } from "./stacks.ts";

/** `spans` are in time order, and stay so. */
export function withTwinsNested(spans: Span[]): Span[] {
  const whole = withStreamsJoined(spans);
  const outerIds = outerTwinIdsOf(whole.filter((span) => span.kind === "model"));
  return whole.map((span) => (outerIds.has(span.id) ? { ...span, parentId: outerIds.get(span.id) } : span));
}

/** Logfire ends a streamed call's span when the reply starts, and logs the reply beside it when that ends. */
function withStreamsJoined(spans: Span[]): Span[] {
  if (!spans.some((span) => span.kind === "model" && span.isStreamEnd)) return spans;
  const joined: Span[] = [];
  const started = new Map<string, { start: ModelSpan; place: number }[]>();
  for (const span of spans) {
    if (span.kind === "model" && (span.isStreamEnd || (span.reply.length === 0 && !span.usage))) {
      const key = JSON.stringify([span.parentId, span.prompt]);
      const streams = started.get(key) ?? [];
      started.set(key, streams);
      // The latest is taken, since an earlier attempt may have failed.
      const stream = span.isStreamEnd ? streams.pop() : undefined;
      if (stream) {
        joined[stream.place] = { ...completedModel(stream.start, span), endMs: span.endMs };
        continue;
      }
      if (!span.isStreamEnd) streams.push({ start: span, place: joined.length });
    }
    joined.push(span);
  }
  return joined;
}

/** For each span that has a twin around it, the id of that twin. */
function outerTwinIdsOf(models: ModelSpan[]): Map<string, string> {
  const ids = new Set<string | undefined>(models.map(({ id }) => id));
  const parentIds = new Set(models.map(({ parentId }) => parentId));
  const outerIds = new Map<string, string>();
  /** The calls under way that have no layer inside them. */
  let open: ModelSpan[] = [];
  for (const span of models.toSorted(longestFirst)) {
    open = open.filter(({ endMs = 0 }) => endMs > (span.startMs ?? Infinity));
    const outer = ids.has(span.parentId) ? undefined : open.find((other) => areTwins(other, span));
    if (outer) {
      outerIds.set(span.id, outer.id);
      open = open.filter((other) => other !== outer);
    }
    if (!parentIds.has(span.id)) open.push(span);
  }
  return outerIds;
}

function longestFirst(a: Span, b: Span): number {
  return (a.startMs ?? 0) - (b.startMs ?? 0) || (b.endMs ?? 0) - (a.endMs ?? 0);
}

/** For spans that overlap in time. Parallel calls through one instrumentation have one name, and may well be alike. */
function areTwins(a: ModelSpan, b: ModelSpan): boolean {
  if (a.name === b.name) return false;
  const [ids, otherIds] = [callIdsOf(a), callIdsOf(b)];
  if (ids && otherIds) return ids === otherIds;
  // One that recorded no content is known by its tokens, and one that counted no tokens by its words.
  const [words, otherWords] = [wordsOf(a), wordsOf(b)];
  const signs = [
    ...(words && otherWords ? [words === otherWords] : []),
    ...(a.usage && b.usage ? [agree(a.usage, b.usage)] : []),
  ];
  return a.model === b.model && signs.length > 0 && signs.every(Boolean);
}

/** Instrumentations differ on whether the input includes the cache, and some miss a stream's input altogether. */
function agree(a: Usage, b: Usage): boolean {
  const [less, more] = a.inputTokens < b.inputTokens ? [a, b] : [b, a];
  const uncached = more.inputTokens - (more.cacheReadTokens ?? 0) - (more.cacheWriteTokens ?? 0);
  return a.outputTokens === b.outputTokens && [more.inputTokens, uncached, 0].includes(less.inputTokens);
}

function callIdsOf({ reply }: ModelSpan): string {
  return reply.flatMap(({ calls }) => calls.flatMap(({ id, tool }) => (id ? `${id} ${tool}` : []))).join();
}

function wordsOf({ reply }: ModelSpan): string {
  return reply.flatMap(({ text, calls }) => [text, ...calls.map(({ tool }) => tool)]).join("");
}
