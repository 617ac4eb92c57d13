import { calling } from "../../../agent/models/simulated/simulated-model.ts";
import { resultsOf, type ModelView } from "../../../agent/models/simulated/view.ts";
import { mustCover } from "../checks.ts";
import type { Scenario } from "../scenario.ts";
import { createCollection, hitsIn } from "../worlds/collection.ts";
import { conclusionsIn, RAG_HANDBOOK } from "../worlds/rag-handbook.ts";

const QUERIES = ["choosing a chunk size", "how much overlap between chunks", "tables and code"];

export const goodResearch: Scenario = {
  id: "good-research",
  title: "Good research",
  story: "It searches, reads what it finds, and stops when it has enough.",
  request: "How should we split our product manuals into chunks? They have many tables.",
  done: "you can advise on size, on overlap and on tables",
  createWorld() {
    const { tools, snapshot, relevantSources } = createCollection(RAG_HANDBOOK);
    return {
      agents: [{ name: "researcher", instructions: "You answer questions from the team's handbook.", tools }],
      check: mustCover({
        "chunk size": /hundred|\d00/i,
        "chunk overlap": /overlap/i,
        tables: /header/i,
      }),
      measure: relevantSources(["chunking/size", "chunking/overlap", "chunking/tables"]),
      snapshot,
    };
  },
  behaviour: {
    act(view) {
      const last = view.calls.at(-1);
      const [best] = last?.tool === "search" ? hitsIn(last.text) : [];
      if (best) return calling("read_page", { id: best }, "The first hit is on the point.");
      const query = openQuestion(view);
      return query ? calling("search", { query }, "On to the next part of the question.") : "answer";
    },
    takeStock: (view) => ({ learned: conclusionsIn(view.text).join(" "), missing: openQuestion(view) ?? "" }),
    answer: (view) => conclusionsIn(view.text).join(" ") || "I have not read enough to advise.",
  },
};

function openQuestion(view: ModelView): string | undefined {
  return QUERIES[resultsOf(view, "read_page").length];
}
