/** The folder that Strands' session managers write: `session_<id>/agents/agent_<id>/messages/message_<n>.json`. */
import type { Json, JsonObject } from "../../../run/json.ts";
import { objectOf, timeOf } from "../fields.ts";
import type { Format, FormatReader } from "../format.ts";
import type { Problem } from "../problem.ts";
import type { Trace } from "../trace.ts";
import { Conversation } from "./conversation.ts";
import { readMessages } from "./message.ts";

export const STRANDS_SESSION: Format = {
  name: "Strands session",
  recognises(record) {
    const fields = objectOf(record);
    // `session.json` and `agent.json` hold nothing that a run needs.
    return isSavedMessage(fields) || ("created_at" in fields && SETUP_KEYS.some((key) => key in fields));
  },
  spansFiles: true,
  createReader,
};

const SETUP_KEYS = ["session_type", "conversation_manager_state"];

function isSavedMessage(fields: JsonObject): boolean {
  return typeof fields.message_id === "number" && "redact_message" in fields;
}

function createReader(): FormatReader {
  const byFolder = new Map<string, JsonObject[]>();
  return {
    read(record: Json, file) {
      const fields = objectOf(record);
      if (!isSavedMessage(fields)) return [];
      const folder = file.replace(/[/\\]?message_\d+\.json$/, "") || "messages";
      const saved = byFolder.get(folder) ?? [];
      byFolder.set(folder, saved);
      saved.push(fields);
      return [];
    },
    finish: () => [...byFolder].flatMap(([folder, saved]) => readAgent(saved, folder)),
  };
}

function readAgent(saved: JsonObject[], folder: string): (Trace | Problem)[] {
  const ordered = saved.toSorted((a, b) => Number(a.message_id) - Number(b.message_id));
  const amiss = ordered.findIndex(({ message_id: number }, place) => number !== place);
  if (amiss !== -1) {
    const what =
      Number(ordered[amiss]?.message_id) > amiss ? `${amiss} is missing` : `${amiss - 1} is there twice`;
    return [{ file: folder, message: `Strands' message ${what}. Open the session's whole folder.` }];
  }
  const conversation = new Conversation();
  for (const { message = null, redact_message: redacted, created_at: time } of ordered)
    for (const one of readMessages([redacted ?? message])) conversation.add(one, { loggedMs: timeOf(time) });
  if (!conversation.moves.some(({ type }) => type === "agent")) return [];
  const names = /session_([^/\\]+)[/\\]agents[/\\]agent_([^/\\]+)/.exec(folder);
  return [conversation.toTrace(names && `${names[1]}/${names[2]}`, folder)];
}
