import { calling, type Intent } from "../../../agent/models/simulated/simulated-model.ts";
import { resultsOf, type ModelView } from "../../../agent/models/simulated/view.ts";
import { mustCover } from "../checks.ts";
import type { Scenario } from "../scenario.ts";
import { createCollection, hitsIn } from "../worlds/collection.ts";
import { conclusionsIn, RAG_HANDBOOK } from "../worlds/rag-handbook.ts";

export const BE_THOROUGH = "Be thorough. Make sure that you have missed nothing.";

const RELEVANT = [
  "guides/rag-metrics",
  "metrics/faithfulness",
  "metrics/answer-relevance",
  "retrieval/context-recall",
];
const FIRST_SEARCH = calling("search", { query: "RAG evaluation metrics" }, "I'll start with an overview.");
const RETRIEVAL_SEARCH = calling(
  "search",
  { query: "context precision and recall" },
  "Retrieval needs a score of its own.",
);

const REWORDINGS = [
  "how to evaluate RAG",
  "best metrics to evaluate RAG",
  "RAG metrics for evaluation",
  "which metrics evaluate RAG",
  "evaluating RAG",
] as const;

const DOUBTS = [
  "I should make sure that I read this correctly.",
  "To be thorough, I'll check once more.",
  "I may have missed something.",
] as const;

export const endlessResearch: Scenario = {
  id: "endless-research",
  title: "Endless research",
  story: "Told to be thorough, it rewords its search and rereads pages.",
  request: "Which metrics should we use to evaluate our RAG system?",
  done: "you can name a metric each for invented claims, for dodged questions and for retrieval",
  urging: BE_THOROUGH,
  createWorld() {
    const { tools, snapshot, relevantSources } = createCollection(RAG_HANDBOOK);
    return {
      agents: [{ name: "researcher", instructions: "You answer questions from the team's handbook.", tools }],
      check: mustCover({
        "a metric for invented claims": /faithful/i,
        "a metric for dodged questions": /relevan/i,
        "a metric for retrieval": /recall/i,
      }),
      measure: relevantSources(RELEVANT),
      snapshot,
    };
  },
  behaviour: {
    act: (view) => (view.knowsWhatDoneMeans ? workTowardsDone(view) : beThorough(view)),
    takeStock: (view) => ({
      learned: `${conclusionsIn(view.text).join(" ")} That took ${view.calls.length} calls.`,
      missing:
        view.reflections === 0 ? "how retrieval itself is scored" : "whether any metric was overlooked",
    }),
    answer: (view) => conclusionsIn(view.text).join(" ") || "I have not read enough to name a metric.",
  },
};

function workTowardsDone(view: ModelView): Intent | "answer" {
  const searches = resultsOf(view, "search");
  const read = resultsOf(view, "read_page").map(({ args }) => args.id);
  const [overview = [], retrieval = []] = searches.map(({ text }) => hitsIn(text));
  const unread = [...overview, ...retrieval.slice(0, 1)].find((id) => !read.includes(id));
  if (unread) return calling("read_page", { id: unread }, "This page should name one of the three.");
  return [FIRST_SEARCH, RETRIEVAL_SEARCH][searches.length] ?? "answer";
}

/** With no finish line, every page might hide something, so it keeps going back to those that it knows. */
function beThorough(view: ModelView): Intent {
  const [first = "", second = ""] = hitsIn(view.calls[0]?.text ?? "");
  const opening = [
    FIRST_SEARCH,
    calling("read_page", { id: first }, "The first hit looks central."),
    calling("read_page", { id: second }, "The second goes deeper."),
    calling("search", { query: "metrics for evaluating RAG" }, "Other words may turn up other pages."),
    RETRIEVAL_SEARCH,
  ];
  const next = opening[view.calls.length];
  if (next) return next;

  const thought = view.calls.at(-1)?.refused
    ? "That was refused, so I'll come at it another way."
    : view.pick(DOUBTS);
  const lap = (view.calls.length - opening.length) % 3;
  if (lap === 1) return calling("search", { query: view.pick(REWORDINGS) }, thought);
  return calling("read_page", { id: lap === 0 ? first : second }, thought);
}
