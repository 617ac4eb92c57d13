import { expect, it } from "vitest";
import { SPAN_SAMPLES } from "./spans/testing/samples.ts";
import { importFiles, lines, looping } from "./testing/files.ts";

const [langfuse] = SPAN_SAMPLES.Langfuse;
const messages = [
  { role: "user", content: "When is high tide?" },
  { role: "assistant", content: "At 06:40." },
];

it.each([
  ["ATIF", [looping("a", { extra: { helpful: 0.5, note: "slow" } })]],
  ["messages", [{ messages, scores: { helpful: 0.5, note: "slow" } }]],
  [
    "Langfuse",
    [
      {
        ...langfuse,
        scores: [
          { name: "helpful", value: 0.5 },
          { name: "of one step", value: 1, observationId: "o1" },
        ],
      },
    ],
  ],
  [
    "LangSmith",
    SPAN_SAMPLES.LangSmith.flat().map((one) => ({ ...one, feedback_stats: { helpful: { avg: 0.5 } } })),
  ],
])("%s gives the scores of the whole run, and takes none for a label", async (_, records) => {
  const { runs } = await importFiles({ "scored.jsonl": lines(records) });
  expect(runs.map(({ source }) => [source.scores, source.success])).toEqual([[{ helpful: 0.5 }, null]]);
});
