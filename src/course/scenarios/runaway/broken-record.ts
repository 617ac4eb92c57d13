import * as z from "zod";
import { calling } from "../../../agent/models/simulated/simulated-model.ts";
import { defineTool } from "../../../agent/tools/define-tool.ts";
import { mustCover } from "../checks.ts";
import type { Scenario } from "../scenario.ts";

const trackParcel = defineTool({
  name: "track_parcel",
  kind: "read",
  description: "Show where an order's parcel is.",
  args: z.object({ order: z.string() }),
  run: () => "The parcel is held at the depot in Leeds, because its label was torn.",
});

const RAMBLE = `I have looked into your order. ${"Let me check that again to be sure. ".repeat(400)}`;

export const brokenRecord: Scenario = {
  id: "broken-record",
  title: "Broken record",
  story: "Its answer gets stuck on one sentence, and says it until the output limit.",
  request: "Where is my order A-204?",
  done: "you can say where the parcel is",
  createWorld: () => ({
    agents: [{ name: "support", instructions: "You answer questions about orders.", tools: [trackParcel] }],
    check: mustCover({ "where the parcel is": /\bLeeds\b/i }),
  }),
  behaviour: {
    act: ({ calls }) =>
      calls.length === 0
        ? calling("track_parcel", { order: "A-204" }, "I'll track it.")
        : { thought: RAMBLE, calls: [] },
    takeStock: () => ({ learned: "The parcel can be tracked.", missing: "where the parcel is now" }),
    answer: () => "Your parcel has been held up on its way.",
  },
};
