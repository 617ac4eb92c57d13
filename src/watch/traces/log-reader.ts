import { stat } from "node:fs/promises";
import { LRUCache } from "lru-cache";
import { fileSource } from "../../formats/import/file-source.ts";
import { importRuns } from "../../formats/import/import-runs.ts";
import { isCutShort } from "../../formats/import/json-splitter.ts";
import type { Problem } from "../../formats/import/problem.ts";
import { endOf } from "../../run/run.ts";
import type { Redact } from "../../run/secrets.ts";
import { messageOf } from "../../run/words.ts";
import type { Limits } from "./limits.ts";
import type { Session } from "./sessions.ts";
import { tracedRunId, type TracedRuns } from "./traced-runs.ts";

export interface LogSetup {
  runs: TracedRuns;
  limits: Limits;
  redact: Redact;
  report(problem: string): void;
}

async function statsOf(names: string[]) {
  const found = await Promise.all(names.map((name) => stat(name).catch(() => undefined)));
  return names.flatMap((name, place) => {
    const one = found[place];
    return one?.isFile() ? [{ name, bytes: one.size, changedMs: one.mtimeMs }] : [];
  });
}

/** Reads a session's logs as an import would, and records their runs. */
export class LogReader {
  readonly #setup: LogSetup;
  /** A bad line is found again at every read. */
  readonly #reported = new LRUCache<string, true>({ max: 1000 });

  constructor(setup: LogSetup) {
    this.#setup = setup;
  }

  /** Never rejects. */
  async read(session: Session): Promise<void> {
    const problems = await this.#record(session).catch((error: unknown) => [
      { file: session.name, message: messageOf(error) },
    ]);
    for (const { file, message } of problems) {
      // The counts in a message grow with the log.
      const key = `${file} ${message.replace(/[\d,]+/g, "")}`;
      if (!this.#reported.get(key)) this.#setup.report(this.#setup.redact(`${file}: ${message}`));
      this.#reported.set(key, true);
    }
  }

  async #record(session: Session): Promise<Problem[]> {
    const { runs, limits, redact } = this.#setup;
    const files = await statsOf(session.files);
    if (files.reduce((sum, { bytes }) => sum + bytes, 0) > limits.logBytes)
      throw new Error(`It is over ${limits.logBytes / 1e6} MB, and is followed no further.`);
    const isFresh = files.some(({ changedMs }) => changedMs > Date.now() - limits.quietMs);

    const problems: Problem[] = [];
    const ids = new Set<string>();
    for await (const found of importRuns(files.map(({ name }) => fileSource(name)))) {
      if ("problem" in found && !isCutShort(found.problem.message)) problems.push(found.problem);
      if (!("run" in found)) continue;
      const run = redact(found.run);
      // A log may give several runs one id, as a benchmark does its trials.
      let id = tracedRunId("follow", `${session.name} ${run.id}`);
      while (ids.has(id)) id = tracedRunId("follow", id);
      ids.add(id);
      const hasEnded = endOf(run.events) !== undefined || typeof run.source?.success === "boolean";
      await runs.record(run, { id, via: "follow", isOpen: isFresh && !hasEnded });
    }
    // A file with no run in it is no trace, or has only just begun.
    return ids.size > 0 ? problems : [];
  }
}
