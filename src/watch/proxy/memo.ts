/** What the proxy keeps of a run beside its events, so that it can go on after leaving memory or after a restart. */
import type { Position } from "../../formats/conversations/match.ts";
import type { Json } from "../../run/json.ts";
import { redactorOf, type Redact } from "../../run/secrets.ts";
import { tokensOf } from "../../run/totals.ts";
import type { Charge } from "../../run/values.ts";
import type { Journal, ProxySetup } from "../ports.ts";
import { digest } from "./digest.ts";
import type { Note } from "./notes.ts";
import { NO_REPAIRS, type Repairs } from "./wires/responses-repairs.ts";

/** Part of every key. A release with another shape of memo finds none of these, and starts new runs. */
const VERSION = "1";

/** A tool call of the last reply. With a `refusal` it was withheld, and with a `note` it runs all the same. */
export type OpenCall = { call: number; id: string; refusal?: string; note?: string };

/** Where a run stands. It is kept anew at each step. */
export type Memo = Omit<Position, "open"> & {
  session: string;
  /** The time at which its clock read 0. */
  originMs: number;
  /** The calls of the last reply that the client got, or `null` where the last request has had none. */
  open: OpenCall[] | null;
  /** The number of the first tool call that came after the last request. */
  firstCall: number;
  /** A person stopped the run, and the client has not been told yet. */
  owesReply: boolean;
};

/** What is changed in each of a run's requests. */
export type Edits = { notes: Note[]; repairs: Repairs };
export const NO_EDITS: Edits = { notes: [], repairs: NO_REPAIRS };

type Spending = { run: string; tokens: number; costUsd: number };

export class Memos {
  readonly #journal: Journal;
  readonly #redact: Redact;

  constructor({ journal, secrets }: Pick<ProxySetup, "journal" | "secrets">) {
    this.#journal = journal;
    this.#redact = redactorOf(secrets);
  }

  memoOf(run: string): Memo | undefined {
    return this.#recall<Memo>("memo", run).at(-1);
  }

  keepMemo(run: string, memo: Memo): void {
    this.#remember("memo", run, memo);
  }

  editsOf(run: string): Edits {
    return this.#recall<Edits>("edits", run).at(-1) ?? NO_EDITS;
  }

  keepEdits(run: string, edits: Edits): void {
    this.#remember("edits", run, this.#redact(edits));
  }

  /** The runs that have ever had a mark, the latest first. */
  runsWith(mark: string): string[] {
    return [...new Set(this.#recall<string>("mark", mark).reverse())];
  }

  keepMark(run: string, mark: string): void {
    this.#remember("mark", mark, run);
  }

  /** The latest run of a coding agent's session. */
  runOfSession(session: string): string | undefined {
    return this.#recall<string>("run", session).at(-1);
  }

  keepRunOfSession(run: string, session: string): void {
    this.#remember("run", session, run);
  }

  /** What some of a session's conversations have spent. A call of unknown cost adds only its tokens. */
  spentBy(session: string, isCounted: (conversation: string) => boolean) {
    const others = this.#recall<Spending>("spent", session).filter(({ run }) => isCounted(run));
    const sum = (unit: "tokens" | "costUsd") => others.reduce((total, one) => total + one[unit], 0);
    return others.length > 0 ? { tokens: sum("tokens"), costUsd: sum("costUsd") } : undefined;
  }

  keepCharge(run: string, session: string, { usage, costUsd }: Charge): void {
    this.#remember("spent", session, { run, tokens: tokensOf(usage), costUsd: costUsd ?? 0 });
  }

  #recall<Value extends Json>(kind: string, id: string): Value[] {
    return [...this.#journal.recall(digest(VERSION, kind, id))] as Value[];
  }

  #remember(kind: string, id: string, value: Json): void {
    this.#journal.remember(digest(VERSION, kind, id), value);
  }
}
