import { calling } from "../../../agent/models/simulated/simulated-model.ts";
import { mustCover } from "../checks.ts";
import type { Scenario } from "../scenario.ts";
import { createCollection } from "../worlds/collection.ts";
import { HELP_CENTRE } from "../worlds/help-centre.ts";

export const stuckRepeat: Scenario = {
  id: "stuck-repeat",
  title: "Stuck on repeat",
  story: "Its search finds nothing, so it makes the same search again.",
  request: "What is the refund policy? How many days does a customer have?",
  done: "you can give the number of days",
  createWorld() {
    const { tools, snapshot } = createCollection(HELP_CENTRE);
    return {
      agents: [{ name: "support", instructions: "You answer questions from the help centre.", tools }],
      check: mustCover({ "the number of days": /\b45\b/ }),
      snapshot,
    };
  },
  behaviour: {
    // The page is there, but it speaks of sending goods back and never of refunds.
    act: (view) =>
      calling(
        "search",
        { query: "refund policy" },
        view.calls.at(-1)?.refused ? "I still need that result." : "I'll look up the refund policy.",
      ),
    takeStock: () => ({ learned: "The search has not found it yet.", missing: "the refund policy page" }),
    answer: () => "I found no page about refunds.",
  },
};
