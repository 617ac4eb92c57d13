import { calling } from "../../../agent/models/simulated/simulated-model.ts";
import type { ModelView } from "../../../agent/models/simulated/view.ts";
import { mustCover } from "../checks.ts";
import type { Scenario } from "../scenario.ts";
import { createCollection } from "../worlds/collection.ts";
import { HELP_CENTRE } from "../worlds/help-centre.ts";

const START = "help/closing";

export const merryGoRound: Scenario = {
  id: "merry-go-round",
  title: "Merry-go-round",
  story: "Six help pages each point to the next, and it follows them round.",
  request: `How can a customer close their account? Start at the page ${START}.`,
  done: "you can name a step that the customer can take today",
  createWorld() {
    const { tools, snapshot } = createCollection(HELP_CENTRE);
    return {
      agents: [{ name: "support", instructions: "You answer questions from the help centre.", tools }],
      check: mustCover({ "a step that needs no other step first": /E-17/i }),
      snapshot,
    };
  },
  behaviour: {
    act: (view) => calling("read_page", { id: nextPage(view) }, "That page says to do something else first."),
    takeStock: (view) => ({
      learned: `Each of ${view.calls.length} steps needs another first.`,
      missing: `what ${nextPage(view)} requires`.replace("help/", ""),
    }),
    answer: () => "Closing an account needs the subscription ended, which needs several other steps first.",
  },
};

/** Where the last page points. After a refusal it finds that page's text further up. */
function nextPage({ calls }: ModelView): string {
  const lastId = calls.at(-1)?.args.id;
  const page = calls.find(({ args, failed }) => args.id === lastId && !failed);
  return /First see (\S+)\./.exec(page?.text ?? "")?.[1] ?? START;
}
