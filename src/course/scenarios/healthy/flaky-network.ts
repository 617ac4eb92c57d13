import * as z from "zod";
import { calling } from "../../../agent/models/simulated/simulated-model.ts";
import { resultsOf } from "../../../agent/models/simulated/view.ts";
import { defineTool } from "../../../agent/tools/define-tool.ts";
import { mustCover } from "../checks.ts";
import type { Scenario } from "../scenario.ts";

const depot = z.enum(["north", "south", "west"]);
const PALLETS = { north: 41, south: 17, west: 26 };

export const flakyNetwork: Scenario = {
  id: "flaky-network",
  title: "Flaky network",
  story: "Its tool and its provider fail now and then, and work on a later try.",
  request: "How many pallets do the north, south and west depots hold together?",
  done: "you have all three counts and can give their sum",
  providerIsDown: (request) => request === 2,
  createWorld() {
    let requests = 0;
    const getPallets = defineTool({
      name: "get_pallets",
      kind: "read",
      description: "Count the pallets in one depot.",
      args: z.object({ depot }),
      run(args) {
        requests += 1;
        return requests % 3 === 0
          ? `The ${args.depot} depot holds ${PALLETS[args.depot]} pallets.`
          : { status: "passing", text: "503 Service Unavailable." };
      },
    });
    return {
      agents: [
        { name: "planner", instructions: "You answer questions about the depots.", tools: [getPallets] },
      ],
      check: mustCover({ "the sum": /\b84\b/ }),
    };
  },
  behaviour: {
    act(view) {
      const next = depot.options[resultsOf(view, "get_pallets").length];
      const thought = view.calls.at(-1)?.failed ? "That error may pass." : "I'll count the next depot.";
      return next ? calling("get_pallets", { depot: next }, thought) : "answer";
    },
    takeStock(view) {
      const counted = resultsOf(view, "get_pallets").length;
      return { learned: `I have ${counted} of 3 counts.`, missing: `the ${depot.options[counted]} count` };
    },
    answer({ text }) {
      const counts = [...text.matchAll(/holds (\d+) pallets/g)].map(([, pallets]) => Number(pallets));
      return `${counts.length} depots hold ${counts.reduce((sum, count) => sum + count, 0)} pallets together.`;
    },
  },
};
