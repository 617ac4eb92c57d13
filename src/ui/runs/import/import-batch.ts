import { runProblem, type Problem } from "../../../formats/import/problem.ts";
import type { Run } from "../../../run/run.ts";
import { prepareImport, type ImportOutcome } from "../../../storage/imports.ts";
import { mergeAndStore, type WithSpans } from "../../../storage/span-imports.ts";
import { TakenKeys } from "../../../storage/taken-keys.ts";
import { storageFaultOf } from "../../kit/explain.ts";

export type Tally = Record<ImportOutcome, number> & {
  problems: Problem[];
  /** Where the new runs are. `null` is for one that replaced a stored run, and so stays wherever that was. */
  collections: (string | null)[];
};

type Waiting = { prepared: WithSpans; file: string };

/** `TakenKeys` reads every stored row once to speed up the search for copies. That pays off only for a large batch. */
const FEWEST_FOR_TAKEN_KEYS = 20;

/** Runs on their way into storage. One that cannot be stored is reported, and the rest are kept. */
export class ImportBatch {
  readonly #collection: string;
  readonly #tally: Tally;
  readonly #waiting: Waiting[] = [];
  readonly #takenKeys = new TakenKeys();

  constructor(collection: string, tally: Tally) {
    this.#collection = collection;
    this.#tally = tally;
  }

  add(run: Run, file: string, spans?: WithSpans["spans"]): void {
    try {
      this.#waiting.push({ prepared: { ...prepareImport(run, this.#collection), spans }, file });
    } catch (error) {
      this.#tally.problems.push(runProblem(file, run, error));
    }
  }

  save(): Promise<void> {
    return this.#store(this.#waiting.splice(0));
  }

  #count(outcome: ImportOutcome, collection: string | null): void {
    const { collections } = this.#tally;
    const place = outcome === "added" ? collection : null;
    this.#tally[outcome] += 1;
    if ((outcome === "added" || outcome === "replaced") && !collections.includes(place))
      collections.push(place);
  }

  async #store(batch: Waiting[]): Promise<void> {
    try {
      const runs = batch.map(({ prepared }) => prepared);
      const takenKeys = runs.length >= FEWEST_FOR_TAKEN_KEYS ? this.#takenKeys : undefined;
      const outcomes = await mergeAndStore(runs, this.#collection, takenKeys);
      outcomes.forEach((outcome, place) => this.#count(outcome, runs[place]?.row.collection ?? null));
    } catch (error) {
      const [first] = batch;
      if (!first || storageFaultOf(error)) throw error;
      if (batch.length === 1) this.#tally.problems.push(runProblem(first.file, first.prepared.row, error));
      // The failed transaction stored none of them, so each gets one of its own.
      else for (const one of batch) await this.#store([one]);
    }
  }
}
