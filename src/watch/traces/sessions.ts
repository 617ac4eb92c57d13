/** Which followed files are read together, because they are the logs of one session and its sub-agents. */
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { idOf, objectOf } from "../../formats/import/fields.ts";
import { parentIdsOf } from "../../formats/import/messages/codex.ts";
import { parseJson, type JsonObject } from "../../run/json.ts";

/** Claude Code logs the sub-agents of `<session>.jsonl` under `<session>/subagents/`. */
const CLAUDE_CODE_SUB_AGENT = /(?<=[\da-f]{12})[/\\]subagents[/\\].*$/;
/** Gemini CLI logs those of `session-<time>-<start of id>.jsonl` under `<id>/`. */
const GEMINI_SESSION = /^(.*[/\\])session-[\dT-]+-(\w{8})\.jsonl?$/;
const GEMINI_SUB_AGENT = /^(.*[/\\]chats[/\\])(\w{8})[\w-]*[/\\][^/\\]+$/;
/** Codex files its logs by day, and only a log's first line names its parent. */
const CODEX_ROLLOUT = /[/\\]rollout-[^/\\]*\.jsonl$/;
const MOST_HEADER_BYTES = 1e6;

interface Link {
  id: string;
  parentId?: string;
}

export interface Session {
  /** The path of its main log, or its id where that is missing. */
  name: string;
  files: string[];
}

export class Sessions {
  /** A link is worked out when it is first needed. */
  readonly #links = new Map<string, Link | undefined>();

  /** Call it for every file that is found, and again when one changes. */
  note(file: string): void {
    this.#links.set(file, undefined);
  }

  /** The sessions that these files belong to. */
  async of(changed: string[]): Promise<Session[]> {
    const needsRollouts = changed.some((file) => CODEX_ROLLOUT.test(file));
    const links = new Map<string, Link>();
    for (const [file, known] of this.#links) {
      if (!needsRollouts && CODEX_ROLLOUT.test(file)) continue;
      const link = known ?? (await linkOf(file));
      links.set(file, link);
      // A first line that is only half written is read again.
      if (link.id !== file || !CODEX_ROLLOUT.test(file)) this.#links.set(file, link);
    }

    const parentIds = new Map([...links.values()].map(({ id, parentId }) => [id, parentId]));
    const rootOf = (file: string) => topOf(links.get(file)?.id ?? file, parentIds);
    return [...new Set(changed.map(rootOf))].map((root) => {
      const files = [...links.keys()].filter((file) => rootOf(file) === root).sort();
      return { name: files.find((file) => links.get(file)?.id === root) ?? root, files };
    });
  }
}

function topOf(id: string, parentIds: Map<string, string | undefined>): string {
  // Iterating over a set reaches what is added meanwhile, and a cycle adds nothing.
  const line = new Set([id]);
  for (const one of line) line.add(parentIds.get(one) ?? one);
  return [...line].at(-1) ?? id;
}

async function linkOf(file: string): Promise<Link> {
  if (CLAUDE_CODE_SUB_AGENT.test(file))
    return { id: file, parentId: file.replace(CLAUDE_CODE_SUB_AGENT, ".jsonl") };
  if (GEMINI_SESSION.test(file)) return { id: file.replace(GEMINI_SESSION, "$1$2") };
  if (GEMINI_SUB_AGENT.test(file)) return { id: file, parentId: file.replace(GEMINI_SUB_AGENT, "$1$2") };
  if (!CODEX_ROLLOUT.test(file)) return { id: file };
  const meta = objectOf((await firstLineOf(file).catch(() => undefined))?.payload);
  return { id: idOf(meta.id) ?? file, parentId: parentIdsOf(meta).at(-1) };
}

async function firstLineOf(file: string): Promise<JsonObject | undefined> {
  const input = createReadStream(file, { end: MOST_HEADER_BYTES });
  try {
    for await (const line of createInterface({ input })) return objectOf(parseJson(line));
    return undefined;
  } finally {
    input.destroy();
  }
}
