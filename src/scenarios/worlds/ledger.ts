import * as z from "zod";
import { defineTool, failure } from "../define-tool.ts";

const TRADES = ["Bakery", "Cycles", "Joinery", "Press", "Nursery", "Tiles", "Roasters"];
const PLACES = ["Harbour", "Mill Lane", "Northgate", "Old Quarry", "Riverside"];
const PAGE_SIZE = 8;

/** Invoice `number`, worked out so that a ledger of any length needs no data. */
function invoice(number: number) {
  return {
    number,
    customer: `${PLACES[number % PLACES.length]} ${TRADES[number % TRADES.length]}`,
    amount: 40 + ((number * 37) % 460),
    overdue: number % 13 === 0,
  };
}

function line({ number, customer, amount, overdue }: ReturnType<typeof invoice>): string {
  return `Invoice ${number}, ${customer}, $${amount}, ${overdue ? "overdue" : "paid"}`;
}

/** The sum of the overdue invoices that a text lists. */
export function overdueIn(text: string): number {
  const amounts = new Map(
    [...text.matchAll(/Invoice (\d+), [^,]+, \$(\d+), overdue/g)].map(([, id, usd]) => [id, Number(usd)]),
  );
  return [...amounts.values()].reduce((sum, amount) => sum + amount, 0);
}

/** Invoices 1 to `size`, to be read by the page or one at a time. */
export function createLedger(size: number) {
  const all = Array.from({ length: size }, (_, index) => line(invoice(index + 1)));
  const pages = Math.ceil(size / PAGE_SIZE);
  const seen = new Set<string>();

  const listInvoices = defineTool({
    name: "list_invoices",
    kind: "read",
    description: `List invoices, ${PAGE_SIZE} to a page. Pages count from 1.`,
    args: z.object({ page: z.int().min(1) }),
    run({ page }) {
      const lines = all.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
      for (const one of lines) seen.add(one);
      return lines.length > 0 ? [...lines, `Page ${page} of ${pages}.`].join("\n") : "No more invoices.";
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
      return found ?? failure(`Invoice ${number} does not exist.`);
    },
  });

  const total = String(overdueIn(all.join("\n")));
  return {
    listInvoices,
    getInvoice,
    /** Matches the right total, with or without thousands separators. */
    overdueTotal: new RegExp(`\\b${total.replace(/\B(?=(\d{3})+$)/g, ",?")}\\b`),
    measure: () => ({ name: "invoices seen", value: seen.size, better: "higher" as const }),
  };
}
