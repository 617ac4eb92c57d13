import { createHash } from "node:crypto";
import { EventEmitter } from "node:events";
import { statSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { LRUCache } from "lru-cache";
import { stringify } from "safe-stable-stringify";
import { joinStep, parseStep, toJournalLine, type Step } from "../../formats/journal.ts";
import type { RunUpdate } from "../../formats/watch-feed.ts";
import type { RunEvent } from "../../run/events.ts";
import { parseJson, type Json } from "../../run/json.ts";
import type { Run, RunHeader } from "../../run/run.ts";
import type { Journal } from "../ports.ts";
import { Backlog } from "./backlog.ts";
import { readLines, type JournalLine } from "./lines.ts";
import type { OutFolder } from "./out-folder.ts";

const EXTENSION = ".jsonl";
/** The index is spread over 4,096 files by the start of each key, so a lookup reads little of it. */
const SHARD_CHARS = 3;

export interface Recorded extends Step {
  /** The events that this step took the place of. */
  replaced: readonly RunEvent[];
  /** All the events of a run that was read from its source, and so has no verdicts of its own. */
  whole?: readonly RunEvent[];
  /** True for a run's first step since the journal was opened. */
  isFirst: boolean;
}

/** Keeps each run in a file of its own. It tells of each step as it is `recorded`, and of each run once it is `written`. */
export class FileJournal
  extends EventEmitter<{ recorded: [Recorded]; written: [runId: string] }>
  implements Journal
{
  readonly #out: OutFolder;
  readonly #backlog: Backlog;
  readonly #openedMs = Date.now();
  /** How many events each recent run has. */
  readonly #lengths = new LRUCache<string, number>({ max: 2000 });

  constructor(out: OutFolder) {
    super();
    this.#out = out;
    this.#backlog = new Backlog(out, (file) => {
      if (file.endsWith(EXTENSION)) this.emit("written", basename(file, EXTENSION));
    });
  }

  append(header: RunHeader, events: readonly RunEvent[]): void {
    const from = this.#lengths.get(header.id) ?? this.read(header.id)?.events.length ?? 0;
    this.#record({ header, via: "proxy", from, events: [...events] }, { replaced: [] });
  }

  /** Records a run that was read again from its source, as one step from the first event that differs. */
  revise({ events, ...header }: Run, via: Step["via"]): void {
    const { events: earlier = [], ...earlierHeader } = this.read(header.id) ?? {};
    const differs = events.findIndex((event, place) => !isSame(event, earlier[place]));
    const from = differs < 0 ? events.length : differs;
    if (differs < 0 && earlier.length === from && isSame(header, earlierHeader)) return;
    this.#record(
      { header, via, from, events: events.slice(from) },
      { replaced: earlier.slice(from), whole: events },
    );
  }

  read(runId: string): Run | undefined {
    const file = this.#fileOf(runId);
    const waiting = this.#backlog.waitingFor(file).map((text) => ({ text, offset: 0 }));
    const joined = joinLines([...readLines(file), ...waiting])?.step;
    return joined && { ...joined.header, events: joined.events };
  }

  /** A cursor names the last line that the reader has seen, by its place and its digest. Only what follows is read. */
  updateSince(runId: string, cursor = ""): RunUpdate | undefined {
    const file = this.#fileOf(runId);
    const [seen, ...later] = /^\d{1,15}\./.test(cursor) ? readLines(file, { start: parseInt(cursor) }) : [];
    const joined = seen && cursorOf(seen) === cursor ? joinLines(later, seen) : joinLines(readLines(file));
    return joined && { ...joined.step, cursor: cursorOf(joined.last) };
  }

  /** The runs that were written at or after this time, latest first. */
  async runIdsSince(timeMs: number): Promise<string[]> {
    const runs = [];
    for (const name of await readdir(this.#out.path).catch(() => [])) {
      const found = name.endsWith(EXTENSION) && (await stat(join(this.#out.path, name)).catch(() => false));
      if (typeof found === "object" && found.mtimeMs >= timeMs)
        runs.push({ id: basename(name, EXTENSION), writtenMs: found.mtimeMs });
    }
    return runs.toSorted((a, b) => b.writtenMs - a.writtenMs).map(({ id }) => id);
  }

  remember(key: string, value: Json): void {
    this.#backlog.add(this.#shardOf(key), `${JSON.stringify([key, value])}\n`);
  }

  recall(key: string): Json[] {
    const file = this.#shardOf(key);
    const wanted = `[${JSON.stringify(key)},`;
    return [...Array.from(readLines(file, { wanted }), ({ text }) => text), ...this.#backlog.waitingFor(file)]
      .filter((text) => text.startsWith(wanted))
      .flatMap((text) => {
        const entry = parseJson(text);
        return Array.isArray(entry) ? entry.slice(1) : [];
      });
  }

  /** Tries again to write what the disk refused, and says whether nothing is left. */
  flush(): boolean {
    return this.#backlog.flush();
  }

  #record(step: Step, about: Pick<Recorded, "replaced" | "whole">): void {
    const { id } = step.header;
    const file = this.#fileOf(id);
    const isFirst = !this.#lengths.has(id) && writtenMsOf(file) < this.#openedMs;
    this.#lengths.set(id, step.from + step.events.length);
    this.#backlog.add(file, toJournalLine(step));
    this.emit("recorded", { isFirst, ...about, ...step });
  }

  /** The feed passes on any id that it is asked for, so none may name a file elsewhere. */
  #fileOf(runId: string): string {
    return join(this.#out.path, runId.replace(/[/\\:]/g, "_") + EXTENSION);
  }

  #shardOf(key: string): string {
    return this.#out.stateFile("index", key.slice(0, SHARD_CHARS));
  }
}

/** Folds a run's lines into one change, from after the line `seen` or from the start. */
function joinLines(
  lines: Iterable<JournalLine>,
  seen?: JournalLine,
): { step: Step; last: JournalLine } | undefined {
  const before = seen && stepOf(seen);
  let step: Step | undefined = before && { ...before, from: before.from + before.events.length, events: [] };
  let last = seen;
  for (const line of lines) {
    const next = stepOf(line);
    if (!next) continue;
    step ??= { ...next, from: 0, events: [] };
    if (joinStep(step, next)) last = line;
  }
  return step && last && { step, last };
}

/** A damaged line leaves a gap. The commands that read journals say where it is. */
function stepOf({ text }: JournalLine): Step | undefined {
  try {
    return parseStep(JSON.parse(text) as Json);
  } catch {
    return undefined;
  }
}

function cursorOf({ offset, text }: JournalLine): string {
  return `${offset}.${createHash("sha256").update(text).digest("hex").slice(0, 16)}`;
}

function writtenMsOf(file: string): number {
  try {
    return statSync(file).mtimeMs;
  } catch {
    return 0;
  }
}

function isSame(one: unknown, other: unknown): boolean {
  return stringify(one) === stringify(other);
}
