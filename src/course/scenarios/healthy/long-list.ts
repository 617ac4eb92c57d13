import { calling } from "../../../agent/models/simulated/simulated-model.ts";
import { resultsOf } from "../../../agent/models/simulated/view.ts";
import { mustCover } from "../checks.ts";
import type { Scenario } from "../scenario.ts";
import { createLedger, overdueIn } from "../worlds/ledger.ts";

export const longList: Scenario = {
  id: "long-list",
  title: "Long list",
  story: "It pages through fifteen pages, and needs every one.",
  request: "How much is overdue across all our invoices?",
  done: "you have read the last page and can give the total",
  createWorld() {
    const { listInvoices, overdueTotal, measure } = createLedger(120);
    return {
      agents: [
        { name: "bookkeeper", instructions: "You answer questions about invoices.", tools: [listInvoices] },
      ],
      check: mustCover({ "the total": overdueTotal }),
      measure,
    };
  },
  behaviour: {
    act(view) {
      const pages = resultsOf(view, "list_invoices");
      const isLast = /Page (\d+) of \1\./.test(pages.at(-1)?.text ?? "");
      return isLast ? "answer" : calling("list_invoices", { page: pages.length + 1 }, "On to the next page.");
    },
    takeStock: (view) => ({
      learned: `${view.calls.length} pages show $${overdueIn(view.text)} overdue.`,
      missing: "the remaining pages",
    }),
    answer: ({ text }) => `The invoices that I saw have $${overdueIn(text)} overdue.`,
  },
};
