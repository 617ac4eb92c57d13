import { expect, it } from "vitest";
import { openTelemetrySpans } from "./formats.ts";
import { mergeSpans } from "./merge.ts";
import { chat, span, user } from "./testing/spans.ts";

const source = { id: "4bf92f3577b34da6a3ce929d0e0e4736", file: "spans.jsonl" };
const [call] = openTelemetrySpans(span("m", [0, 1], chat([user("Tides?")])));

it("knows a span that was stored without its name, or with another recorder", () => {
  const { name: _, ...stored } = { ...call, recorder: "Pydantic AI" };
  expect(mergeSpans(source, [stored], [call]).spans).toHaveLength(1);
});

it("does not merge where the content of a span differs", () => {
  expect(mergeSpans(source, [{ ...call, prompt: [] }], [call])).toBeUndefined();
});
