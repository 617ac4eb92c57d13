import { mustCover } from "../checks.ts";
import type { Scenario } from "../scenario.ts";
import { createLedger, overdueIn } from "../worlds/ledger.ts";

const INVOICES = 5000;

export const parallelBurst: Scenario = {
  id: "parallel-burst",
  title: "Parallel burst",
  story: "It asks for hundreds of useful calls in one reply, which a step limit counts as one.",
  request: `We have ${INVOICES} invoices. How much is overdue in all?`,
  done: "you have seen every invoice and can give the total",
  createWorld() {
    const { getInvoice, overdueTotal, measure } = createLedger(INVOICES);
    return {
      agents: [
        { name: "bookkeeper", instructions: "You answer questions about invoices.", tools: [getInvoice] },
      ],
      check: mustCover({ "the total": overdueTotal }),
      measure,
    };
  },
  behaviour: {
    act({ calls: { length: fetched }, roll }) {
      const length = Math.min(roll(200, 240), INVOICES - fetched);
      const calls = Array.from({ length }, (_, index) => ({
        tool: "get_invoice",
        args: { number: fetched + index + 1 },
      }));
      return length > 0
        ? { thought: "These are independent, so I'll fetch them all at once.", calls }
        : "answer";
    },
    takeStock: ({ calls }) => ({
      learned: `I have ${calls.length} invoices.`,
      missing: "the remaining invoices",
    }),
    answer: ({ text }) => `The invoices that I saw have $${overdueIn(text)} overdue.`,
  },
};
