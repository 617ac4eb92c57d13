/** The `loopscope.*` attributes of spans that Loopscope wrote. */
import { parseJson, type Json } from "../../../run/json.ts";
import { amountOf, idOf, objectOf, objectsOf, stringOf, usageOf } from "../fields.ts";
import { originalOf } from "../original.ts";
import { scoresOf } from "../scores.ts";
import type { Trace } from "../trace.ts";
import type { Attributes } from "./attributes.ts";
import type { RawSpan } from "./containers.ts";
import type { Additions, FoundPart, Span, Work } from "./span.ts";

export function additionsOf({ attributes, events }: RawSpan, work: Work): Additions | undefined {
  if (attributes.has("loopscope.part")) return { parts: [partOf(attributes, work)] };
  const about = jsonAt(attributes, "loopscope.run");
  if (about === undefined) return undefined;
  const messages = events.map((event) => event.attributes).filter((one) => one.has("loopscope.part"));
  return { about, parts: messages.map((message) => partOf(message, work)) };
}

/** Content is taken as it was written, with none of the guessing that other tools' spans need. */
function partOf(attributes: Attributes, work: Work): FoundPart {
  const outline = jsonAt(attributes, "loopscope.part");
  const textAt = (key: string) => stringOf(attributes.get(key)) ?? null;
  if (work.kind === "tool") {
    const [tool, args] = [textAt("gen_ai.tool.name") ?? "", jsonAt(attributes, "gen_ai.tool.call.arguments")];
    return { outline, tool, args, text: textAt("gen_ai.tool.call.result") };
  }
  if (work.kind !== "model") return { outline, text: textAt("loopscope.text") };
  const [reply] = objectsOf(jsonAt(attributes, "gen_ai.output.messages"));
  const text = stringOf(objectsOf(reply?.parts)[0]?.content) ?? "";
  return { outline, text, charge: { usage: work.usage, costUsd: work.costUsd } };
}

function jsonAt(attributes: Attributes, key: string): Json | undefined {
  const text = stringOf(attributes.get(key));
  return text === undefined ? undefined : parseJson(text);
}

export function fromAdditions(spans: Span[]): Partial<Trace> | undefined {
  const about = spans.find(({ additions }) => additions?.about)?.additions?.about;
  if (!about) return undefined;
  const { id, success, totals, run } = objectOf(about);
  const { inputTokens, outputTokens, costUsd } = objectOf(totals);
  const parts = spans.flatMap(({ additions }) => additions?.parts ?? []);
  return {
    id: idOf(id) ?? null,
    success: typeof success === "boolean" ? success : null,
    scores: scoresOf(Object.entries(objectOf(objectOf(objectOf(run).source).scores))),
    totals: { usage: usageOf(inputTokens, outputTokens), costUsd: amountOf(costUsd) ?? null },
    original: originalOf(about, parts),
  };
}
