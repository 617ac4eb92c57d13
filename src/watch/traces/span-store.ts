import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import { LRUCache } from "lru-cache";
import { SPANS_VERSION, withSharedMessages } from "../../formats/import/spans/kept.ts";
import type { Span } from "../../formats/import/spans/span.ts";
import { PRIVATE, type OutFolder } from "../journal/out-folder.ts";

/** A trace's run is made again from all its spans whenever more arrive, which may be hours or a restart later. */
export class SpanStore {
  readonly #out: OutFolder;
  /** Spans that a full disk would not take. They wait here, since refusing the export would hold up the agent. */
  readonly #unwritten = new LRUCache<string, Buffer>({
    maxSize: 64e6,
    sizeCalculation: ({ length }) => length,
  });

  constructor(out: OutFolder) {
    this.#out = out;
  }

  read(runId: string): Span[] {
    try {
      return deserialize(this.#unwritten.get(runId) ?? readFileSync(this.#fileOf(runId))) as Span[];
    } catch {
      return [];
    }
  }

  /** A kill or a full disk leaves the earlier ones whole. */
  write(runId: string, spans: Span[]): void {
    const bytes = serialize(withSharedMessages(spans));
    const isWritten = this.#out.write(this.#fileOf(runId), (file) => {
      writeFileSync(`${file}.tmp`, bytes, PRIVATE);
      renameSync(`${file}.tmp`, file);
    });
    this.#unwritten.set(runId, isWritten ? undefined : bytes);
  }

  forget(runId: string): void {
    this.#unwritten.delete(runId);
    rmSync(this.#fileOf(runId), { force: true });
  }

  #fileOf(runId: string): string {
    return this.#out.stateFile(`spans-${SPANS_VERSION}`, runId);
  }
}
