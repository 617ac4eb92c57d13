import type { Json } from "../../run/json.ts";
import type { Run } from "../../run/run.ts";
import { clip } from "../../run/words.ts";
import { joinStep, parseStep, type Step } from "../journal.ts";
import type { Problem } from "./problem.ts";

/** Puts together the runs of one file's journal lines. Journals that were joined into one file hold several. */
export class JournalReader {
  readonly #runs = new Map<string, Step>();
  readonly #withGaps = new Set<string>();

  get isEmpty(): boolean {
    return this.#runs.size === 0;
  }

  read(line: Json): void {
    const step = parseStep(line);
    const { id } = step.header;
    const joined = this.#runs.get(id) ?? { ...step, from: 0, events: [] };
    this.#runs.set(id, joined);
    if (!joinStep(joined, step)) this.#withGaps.add(id);
  }

  *finish(file: string): Generator<{ run: Run; file: string } | { problem: Problem }> {
    for (const [id, { header, events }] of this.#runs) {
      if (events.length > 0) yield { run: { ...header, events }, file };
      if (!this.#withGaps.has(id)) continue;
      const message = `Steps of the run "${clip(id, 80)}" are missing, so it is read only up to the first of them.`;
      yield { problem: { file, message } };
    }
  }
}
