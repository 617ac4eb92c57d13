/** Files that people open in place of a trace, known by how their text begins. */

export interface NotATrace {
  /** What it is, and what to do. */
  message: string;
  /** It is usual beside traces, so in a folder it needs no comment. */
  isRoutine?: boolean;
}

/** Enough for a tar header, and for a CSV header under a title. */
export const HEAD_CHARS = 4096;

/* oxlint-disable no-control-regex -- Archives are known by bytes that are not text. */
const ZIP = /^PK(?:\x03\x04|\x05\x06)/;
/** A tar header has "ustar" at byte 257, which is an earlier character where the first name is not ASCII. */
const TAR = /^[^]{150,256}\0ustar[\0 ]/;

export const ZIP_ADVICE = "This is a zip archive. Unzip it, and open the folder.";

const SIGNATURES: [RegExp, NotATrace][] = [
  [ZIP, { message: ZIP_ADVICE }],
  [TAR, { message: "This is a tar archive. Unpack it with tar -xf, and open the folder." }],
  [/^PAR1/, { message: "This is a Parquet table. Write its rows as JSON Lines, and open that file." }],
  [
    /^\s*\{\s*(?:"version":\s*\d+,\s*)?"extends":\s*"[\w-]+"/,
    {
      message: "This is a policy file. Give it to --policy, or open it as a policy in the app.",
      isRoutine: true,
    },
  ],
  [
    /^\s*\{\s*(?:"policy":\s*\{\s*"version":\s*\d+,\s*"extends":|"runs":\s*\[(?:\],\s*"unreadable"|[^]*"costIsEstimate"):)/,
    {
      message: "This is a report from loopscope tune or replay. Open the traces that it was made from.",
      isRoutine: true,
    },
  ],
  [
    /^\{"type":"(?:summary|file-history-snapshot|queue-operation|permission-mode|last-prompt|(?:ai|custom)-title)"/,
    { message: "This is a Claude Code session with no messages. Open another one.", isRoutine: true },
  ],
  [
    /^\s*\[\s*\{\s*"sessionId":\s*"[^"]*",\s*"messageId":/,
    { message: "This is Gemini CLI's list of prompts. Open the chats folder beside it.", isRoutine: true },
  ],
  [
    /^\s*\[\s*\{\s*"ts":\s*\d+,\s*"type":\s*"(?:say|ask)"/,
    {
      message:
        "This is what Cline or Roo Code showed on screen. Open api_conversation_history.json beside it.",
      isRoutine: true,
    },
  ],
  [
    /^\s*\{\s*(?:"state":\s*\{\s*)?"\$schemaVersion":[^]*"current_?[tT]urn"|^[[\s]*\{\s*"type":\s*"\w+_item",\s*"rawItem":/,
    {
      message:
        "This is a run's state or new items from OpenAI Agents. Save result.to_input_list(), or result.history in JavaScript, and open that.",
    },
  ],
  [
    /\b(?:(?:Human|System)Message\(content=|ModelRequest\(parts=)|"content=.* additional_kwargs=\{|^\s*\[?\{'(?:role|messages)': /,
    {
      message:
        "This holds messages as Python prints them, and not as JSON. Save them with the framework's own method, such as LangChain's messages_to_dict or Pydantic AI's all_messages_json.",
    },
  ],
];

/** A table is known by any one of its sets of columns. */
const TABLES: [string[], NotATrace][] = [
  [
    ["id success"],
    {
      message:
        "This is a labels file. Open the traces, and then give this file to --labels, or to Tune in the app.",
    },
  ],
  [
    ["runtype", "dottedorder", "inputs outputs", "referenceoutputs"],
    {
      message:
        "This looks like a LangSmith CSV export, which Loopscope does not read. Fetch the runs with the SDK's list_runs, and save each as a line of JSON.",
    },
  ],
  [
    ["bookmarked", "parentobservationid", "traceid starttime type", "timestamp userid sessionid"],
    {
      message:
        "This looks like a Langfuse CSV export, which Loopscope does not read. Open each trace in Langfuse and download it as JSON, which holds its observations.",
    },
  ],
];

/** The files inside an archive may be plain text, so reading on would give some of their records and lose others. */
export function isArchive(head: string): boolean {
  return ZIP.test(head) || TAR.test(head);
}

export function notATrace(head: string): NotATrace | undefined {
  return SIGNATURES.find(([pattern]) => pattern.test(head))?.[1] ?? tableIn(head);
}

/** The header may be under a title, with any separator, and with names such as `run_type` or "Run Type". */
function tableIn(head: string): NotATrace | undefined {
  if (/^\s*[[{]/.test(head)) return undefined;
  const rows = head
    .split(/[\r\n]+/, 8)
    .map((row) => row.split(/[,;\t]/).map((cell) => cell.toLowerCase().replace(/["\s_]/g, "")));
  const isHeader = (columns: string) =>
    rows.some((row) => columns.split(" ").every((name) => row.includes(name)));
  return TABLES.find(([headers]) => headers.some(isHeader))?.[1];
}
