import { InputError } from "../../run/input-error.ts";
import { clip } from "../../run/words.ts";

const PLAIN = /^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;
/** In much of the world "1,50" is one and a half, and "50.000" is fifty thousand. */
const AMBIGUOUS = /^-?(\d+,\d+|[1-9]\d{0,2}\.\d\d0)$/;

/** What may follow a number, and by how much that multiplies it. */
export type Units = Record<string, number>;

const MULTIPLES: Units = { k: 1e3, m: 1e6 };
const PART = /(-?[\d.,]+(?:e[+-]?\d+)?)\s*([a-z%]*)\s*/gi;

/** Reads a number as people type it, such as "2.5", "$2", "50,000", "50k" or, in such units, "1 min 30 s". */
export function parseNumber(typed: string, units = MULTIPLES): number {
  const text = typed.trim().replace(/^\$\s*/, "");
  const parts = [...text.matchAll(PART)].map(([, digits = "", unit = ""]) => ({
    digits,
    factor: units[unit.toLowerCase()],
  }));
  if (
    parts.length === 0 ||
    text.replace(PART, "") !== "" ||
    parts.some(({ factor }) => typeof factor !== "number")
  )
    return parsePlain(text);
  return Number(
    parts.reduce((sum, { digits, factor = 1 }) => sum + parsePlain(digits) * factor, 0).toPrecision(12),
  );
}

function parsePlain(text: string): number {
  if (GROUPED.test(text)) return Number(text.replaceAll(",", ""));
  if (AMBIGUOUS.test(text)) {
    const asDecimal = text.includes(",") ? text.replace(",", ".") : Number(text);
    const asWhole = Number(text.replace(/[,.]/, ""));
    throw new InputError(`"${text}" can be read in two ways. Write ${asDecimal} or ${asWhole}.`);
  }
  if (PLAIN.test(text) && Number.isFinite(Number(text))) return Number(text);
  throw new InputError(`Type a number such as 20, 0.5 or 50,000${text && `, not "${clip(text, 40)}"`}.`);
}

/** Reads a list such as "5, 10, 20" or "50,000 100,000", where a comma may also stand inside a number. */
export function parseNumbers(list: string, parse = parseNumber): number[] {
  return list
    .split(/,?[;\s]+/)
    .flatMap((item) => {
      if (item.endsWith(",000")) return [item];
      if (!/^\$?\d+,\d+$/.test(item)) return item.split(",").filter(Boolean);
      throw new InputError(
        `"${item}" could be one value or two. Put a space between values, and no comma in one.`,
      );
    })
    .map((item) => parse(item));
}
