import { idOf } from "../../formats/import/fields.ts";
import { Conversation } from "../../formats/import/messages/conversation.ts";
import { readMessage, type LoggedMessage } from "../../formats/import/messages/message.ts";
import type { TracedCall } from "../../formats/import/move.ts";
import { parseJson, type JsonObject } from "../../run/json.ts";
import type { ClientRequest } from "./client-request.ts";
import { stringifyExact } from "./exact-json.ts";

/** A model's reply, as it came and as the importers read it. */
export interface WireReply {
  body: JsonObject;
  message: LoggedMessage;
  text: string;
  /** A call has a block where the client runs it. The provider has already run the others. */
  calls: (TracedCall & { block: JsonObject | undefined })[];
  isCompacted: boolean;
}

export function readReply({ wire, redact }: ClientRequest, body: JsonObject): WireReply {
  const read = readMessage(redact(parseJson(stringifyExact({ role: "assistant", ...body }))));
  const message: LoggedMessage = { parts: [], ...read, speaker: "agent", isWhole: true };
  const conversation = new Conversation();
  const { text = "", calls = [] } = conversation.add(message) ?? {};
  const blocks = wire.blocksOf(body).filter((block) => wire.kindOf(block) === "call");
  const isNext = (id: string) => (idOf(blocks[0]?.call_id ?? blocks[0]?.id) ?? "") === id;
  return {
    body,
    message,
    text,
    calls: calls.map((call) => ({ block: isNext(call.id) ? blocks.shift() : undefined, ...call })),
    isCompacted: conversation.moves.some(({ type }) => type === "compaction"),
  };
}
