import * as z from "zod";
import { defineTool, failure } from "../../../agent/tools/define-tool.ts";

const TRADES = ["Bakery", "Cycles", "Joinery", "Press", "Nursery", "Tiles", "Roasters"];
const PLACES = ["Harbour", "Mill Lane", "Northgate", "Old Quarry", "Riverside"];
const PAGE_SIZE = 8;

type Invoice = ReturnType<typeof invoice>;

/** Invoice `number`, worked out so that a ledger of any length needs no data. */
function invoice(number: number) {
  return {
    number,
    customer: `${PLACES[number % PLACES.length]} ${TRADES[number % TRADES.length]}`,
    amount: 40 + ((number * 37) % 460),
    overdue: number % 13 === 0,
  };
}

function fullLine({ number, customer, amount, overdue }: Invoice): string {
  return `Invoice ${number}, ${customer}, $${amount}, ${overdue ? "overdue" : "paid"}`;
}

/** Short, so that fifteen pages fit a small model's window. */
function listedLine({ number, amount, overdue }: Invoice): string {
  return `#${number} $${amount} ${overdue ? "overdue" : "paid"}`;
}

/** The sum of the overdue invoices that a text lists. */
export function overdueIn(text: string): number {
  const amounts = new Map(
    [...text.matchAll(/(?:Invoice |#)(\d+)[^$\n]+\$(\d+),? overdue/g)].map(([, id, usd]) => [
      id,
      Number(usd),
    ]),
  );
  return [...amounts.values()].reduce((sum, amount) => sum + amount, 0);
}

/** Invoices 1 to `size`, to be read by the page or one at a time. */
export function createLedger(size: number) {
  const all = Array.from({ length: size }, (_, index) => invoice(index + 1));
  const pages = Math.ceil(size / PAGE_SIZE);
  const seen = new Set<Invoice>();

  const listInvoices = defineTool({
    name: "list_invoices",
    kind: "read",
    description: `List invoices, ${PAGE_SIZE} to a page. Pages count from 1. Ask for the next until you have read the last.`,
    args: z.object({ page: z.int().min(1) }),
    run({ page }) {
      const listed = all.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
      for (const one of listed) seen.add(one);
      return listed.length > 0
        ? [...listed.map(listedLine), `Page ${page} of ${pages}.`].join("\n")
        : "No more invoices.";
    },
  });

  const getInvoice = defineTool({
    name: "get_invoice",
    kind: "read",
    description: `Get one invoice by its number, from 1 to ${size}.`,
    args: z.object({ number: z.int() }),
    takesMs: 100,
    run({ number }) {
      const found = all[number - 1];
      if (found) seen.add(found);
      return found ? fullLine(found) : failure(`Invoice ${number} does not exist.`);
    },
  });

  const total = String(overdueIn(all.map(listedLine).join("\n")));
  return {
    listInvoices,
    getInvoice,
    /** Matches the right total, with or without thousands separators. */
    overdueTotal: new RegExp(`\\b${total.replace(/\B(?=(\d{3})+$)/g, ",?")}\\b`),
    measure: () => ({ name: "invoices seen", value: seen.size, better: "higher" as const }),
  };
}
