/** Which files of a folder are read. The command and the app share this rule. A file that is named outright is always read. */
import { clip, formatCount, plural } from "../../run/words.ts";

/**
 * What a file's name promises. A `trace` that cannot be read is a problem. A `maybe` is read, and passed over where
 * it holds no trace. An `other` is passed over unopened.
 */
export type Expected = "trace" | "maybe" | "other";

/** A file in a folder that holds no trace. It is counted, and is no error. */
export interface PassedOver {
  file: string;
  /** For a file that a person may have meant to be read: what it is, and what to do. */
  advice?: string;
}

const COMPRESSED = /\.(?:gz|zst)$/i;
const TRACE = /\.(?:json|jsonl|ndjson|traj|eval|pb)$/i;
/** Archives and tables are opened only to say what they are. */
const MAYBE = /\.(?:log(?:\.[\d-]+)?|zip|tar|tgz|csv|tsv|parquet)$/i;
const NEVER = [
  // macOS keeps a file's attributes in a second file with this prefix.
  /(?:^|\/)\._[^/]*$/,
  /(?:^|\/)(?:package(?:-lock)?|[jt]sconfig[\w.-]*)\.json$/,
  // Claude Code keeps these beside its sessions.
  /(?:^|\/)(?:sessions-index\.json|wf_[\w-]+(?:\.json|\/journal\.jsonl))$/,
  /(?:^|[\da-f]{12}\/)tool-results\//,
  // Cline and Roo Code keep these beside a task's history.
  /(?:^|\/)(?:task_metadata|context_history|history_item)\.json$/,
];
const UNSEARCHED = new Set(["node_modules", ".git", ".venv", "site-packages", "__pycache__", "__MACOSX"]);

/** `loopscope watch` keeps its index in a folder of this name, beside its runs. */
export const WATCH_STATE_FOLDER = ".loopscope";

/** Whether a file or folder of this name is left out without a word. */
export function isHousekeeping(name: string): boolean {
  return name === WATCH_STATE_FOLDER || name === ".gitignore";
}

export const NO_TRACE_FILE =
  "The folder holds no trace. Loopscope looks in .json, .jsonl, .ndjson, .traj, .eval, .pb and .log files, also as .gz or .zst.";

/** A folder with this name is not searched, and counts as one entry that was passed over. */
export function isUnsearched(folderName: string): boolean {
  return UNSEARCHED.has(folderName);
}

/** Takes a path inside the folder that was chosen, with `/` between its parts. */
export function expectedAt(path: string): Expected {
  if (NEVER.some((pattern) => pattern.test(path))) return "other";
  const inner = path.replace(COMPRESSED, "");
  if (TRACE.test(inner)) return "trace";
  return inner !== path || MAYBE.test(inner) ? "maybe" : "other";
}

const MOST_NAMED = 3;

/** A line with the count, and then one for each piece of advice. */
export function passedOverLines(passedOver: PassedOver[]): string[] {
  if (passedOver.length === 0) return [];
  const folders = passedOver.filter(({ file }) => /[/\\]$/.test(file)).length;
  const files = passedOver.length - folders;
  const counts = [files > 0 && plural(files, "file"), folders > 0 && plural(folders, "folder")].filter(
    Boolean,
  );
  const advice = new Set(passedOver.flatMap((one) => one.advice ?? []));
  return [
    `Passed over ${counts.join(" and ")}: ${namesOf(passedOver)}.`,
    ...[...advice].map((words) => `${namesOf(passedOver.filter((one) => one.advice === words))}: ${words}`),
  ];
}

function namesOf(passedOver: PassedOver[]): string {
  const names = passedOver.slice(0, MOST_NAMED).map(({ file }) => clip(file, 200));
  const more = passedOver.length - names.length;
  return names.join(", ") + (more > 0 ? ` and ${formatCount(more)} more` : "");
}
