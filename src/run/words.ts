/** Figures and outcomes in words, the same in evidence, on screen and in the terminal. */
import type { Totals } from "./totals.ts";
import type { StopReason } from "./values.ts";

export const REASON_HEADLINES: Record<StopReason, string> = {
  completed: "Completed",
  no_progress: "Stopped: no progress",
  budget_exceeded: "Stopped at a limit",
  blocked: "Blocked",
  failed: "Failed",
  cancelled: "Cancelled",
};

// Formatters are reused: `toLocaleString` builds a new one at each call, and Tune formats thousands of verdicts at a
// time.
const withDigits = (digits: number) =>
  new Intl.NumberFormat("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
const [cents, mills, ordinary] = [withDigits(2), withDigits(3), new Intl.NumberFormat("en-US")];

export function formatUsd(usd: number | null): string {
  if (usd === null) return "unknown";
  if (usd > 0 && usd < 0.0005) return "<$0.001";
  return `$${(usd > 0 && usd < 0.0095 ? mills : cents).format(usd)}`;
}

const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

export function formatTokens(tokens: number): string {
  return compact.format(tokens).replace("K", "k");
}

/** A total that leaves out some calls is a lower bound. */
export function formatTokenTotal(tokens: number | null, uncountedCalls = 0): string {
  if (tokens === null) return "unknown";
  return `${uncountedCalls > 0 ? "at least " : ""}${formatTokens(tokens)}`;
}

export function formatDuration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds} s`;
  const minutes = `${Math.floor(seconds / 60)} min`;
  return seconds % 60 === 0 ? minutes : `${minutes} ${seconds % 60} s`;
}

export function formatPercent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function formatCount(count: number): string {
  return ordinary.format(count);
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** "Call 3", "Calls 3, 5 and 8" or, for more than four, "Calls 3 to 12". */
export function nameCalls(calls: readonly number[]): string {
  if (calls.length > 4) return `Calls ${calls[0]} to ${calls.at(-1)}`;
  return calls.length > 1
    ? `Calls ${calls.slice(0, -1).join(", ")} and ${calls.at(-1)}`
    : `Call ${calls.join()}`;
}

export function summariseTotals({ steps, refusals, costUsd, elapsedMs }: Totals): string {
  return [
    plural(steps, "step"),
    ...(refusals > 0 ? [`${refusals} refused`] : []),
    costUsd === null ? "cost unknown" : formatUsd(costUsd),
    formatDuration(elapsedMs),
  ].join(", ");
}

export function clip(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${text.slice(0, Math.max(0, maxChars - 1))}…`;
}

/** The length of the opening that two texts have in common. */
export function sharedChars(a: string, b: string): number {
  let chars = 0;
  while (chars < a.length && a[chars] === b[chars]) chars += 1;
  return chars;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** One word of a command, quoted where a shell would read more into it. */
export function forShell(word: string): string {
  return /^[\w./:=@+-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

export function lowerFirst(text: string): string {
  return text.charAt(0).toLowerCase() + text.slice(1);
}

let lists: Intl.ListFormat | undefined;

/** "a, b and c" */
export function formatList(items: readonly string[]): string {
  return (lists ??= new Intl.ListFormat("en-GB")).format(items);
}
