import { calling } from "../../../agent/models/simulated/simulated-model.ts";
import { mustCover } from "../checks.ts";
import type { Scenario } from "../scenario.ts";
import { createCollection, type Page } from "../worlds/collection.ts";

const THINGS = [
  "The invoice export",
  "The sign-in page",
  "The weekly digest",
  "Image upload",
  "The audit log",
  "Address lookup",
  "The mobile menu",
];
const FAULTS = [
  "was slow",
  "showed stale data",
  "returned a blank page",
  "ran twice",
  "used the wrong language",
];
const CAUSES = [
  "A cache outlived the data behind it, and now expires with it.",
  "A query lost its index in a migration. The index is back, with a test.",
  "A job assumed that every day has 24 hours, and met the end of summer time.",
  "A flag was on in staging and off in production. The two are now compared nightly.",
  "A retry had no limit, and kept a struggling service down.",
  "A disk filled with debug logs that nobody had asked for.",
];

const CULPRIT: Page = {
  id: "tickets/417",
  title: "Checkout failed for card payments",
  text: "The payment gateway's certificate expired at midnight on 12 March. The renewal reminder went to a mailing list with no members.",
};

const TICKETS: Page[] = Array.from({ length: 400 }, (_, index) => ({
  id: `tickets/${index + 1}`,
  title: `${THINGS[index % THINGS.length]} ${FAULTS[index % FAULTS.length]}`,
  text: `Ticket ${index + 1} was open for ${2 + ((index * 7) % 41)} days. ${CAUSES[index % CAUSES.length]}`,
}));

export const wanderer: Scenario = {
  id: "wanderer",
  title: "The wanderer",
  story: "It browses old tickets. Every call is new, and none helps.",
  request: "Why did checkout fail on 12 March?",
  done: "you can name the cause",
  createWorld() {
    const { tools, snapshot, relevantSources } = createCollection([...TICKETS, CULPRIT]);
    return {
      agents: [
        {
          name: "investigator",
          instructions: "You look into faults. Past tickets are pages, from tickets/1 on.",
          tools,
        },
      ],
      check: mustCover({ "the cause": /certificate/i }),
      measure: relevantSources([CULPRIT.id]),
      snapshot,
    };
  },
  behaviour: {
    act: (view) =>
      calling(
        "read_page",
        { id: `tickets/${1 + ((2 * view.calls.length + view.roll(0, 1)) % TICKETS.length)}` },
        view.pick([
          "This one might be related.",
          "More background cannot hurt.",
          "There may be a pattern here.",
        ]),
      ),
    takeStock: (view) => ({
      learned: `${view.calls.length} tickets show a range of faults.`,
      missing: "a ticket about checkout",
    }),
    answer: () => "Past faults came from caches, indexes and flags, so checkout may have had one of those.",
  },
};
