import type { Json } from "../../../run/json.ts";
import { FIT, type Format, type FormatReader } from "../format.ts";
import { isMessage } from "./recognise.ts";
import { updatesIn } from "./saved-state.ts";
import { conversationOf } from "./shapes.ts";

/** One message, item, response object or LangGraph update a line. The file is one run. */
export const MESSAGE_LINES: Format = {
  name: "Message lines",
  recognises: (record) => isMessage(record) || updatesIn(record) !== undefined,
  fit: () => FIT.message,
  createReader,
};

function createReader(): FormatReader {
  // Where a reply ends depends on the dialect, which the first lines may not show.
  const items: Json[] = [];
  let source = "";
  return {
    read(record, file) {
      for (const item of updatesIn(record) ?? [record]) items.push(item);
      source = file;
      return [];
    },
    finish() {
      const trace = conversationOf(items).toTrace(null, source);
      return trace.moves.length > 0 ? [trace] : [];
    },
  };
}
