import type { Run } from "../../trace/run.ts";
import { toAtif } from "./atif.ts";
import { toCsv } from "./csv.ts";
import { toHtmlReport } from "./html.ts";
import { judgeRun, type ExportOptions, type JudgedRun } from "./judged-run.ts";
import { toLoopscopeJson, toLoopscopeLines, type Saved } from "./loopscope.ts";
import { toOtlp } from "./otlp.ts";

export interface Exported {
  text: string;
  /** With no dot. */
  extension: string;
  mediaType: string;
}

/** Only Loopscope JSON has a place for policies and scenarios. */
type Options = ExportOptions & Saved;

interface ExportFormat {
  label: string;
  description: string;
  write(runs: readonly Run[], options: Options): Exported;
}

const JSON_FILE = { extension: "json", mediaType: "application/json" };
const JSON_LINES = { extension: "jsonl", mediaType: "application/jsonl" };

export const EXPORT_FORMATS = {
  loopscope: {
    label: "Loopscope JSON",
    description: "Loses nothing. For backups, and for opening in Loopscope.",
    write: toOwnFile,
  },
  atif: {
    label: "ATIF",
    description: "Agent trajectories, version 1.8, with the guards' verdicts. For evaluation tools.",
    write: (runs, options) => ({
      text: toAtif(judged(runs, options)),
      ...(runs.length === 1 ? JSON_FILE : JSON_LINES),
    }),
  },
  otlp: {
    label: "OpenTelemetry",
    description: "OTLP/JSON spans in the GenAI conventions, with the guards' verdicts. For tracing tools.",
    write: (runs, options) => ({ text: toOtlp(judged(runs, options)), ...JSON_FILE }),
  },
  csv: {
    label: "CSV",
    description: "A row for each run, with its outcome and cost. For spreadsheets.",
    write: (runs, options) => ({
      text: toCsv(judged(runs, options)),
      extension: "csv",
      mediaType: "text/csv",
    }),
  },
  html: {
    label: "HTML report",
    description: "One page with the loop map, timeline, cost and outcome. It opens offline.",
    write: (runs, options) => ({
      text: toHtmlReport(judged(runs, options)),
      extension: "html",
      mediaType: "text/html",
    }),
  },
} satisfies Record<string, ExportFormat>;

export type ExportFormatName = keyof typeof EXPORT_FORMATS;

export function exportRuns(format: ExportFormatName, runs: readonly Run[], options: Options): Exported {
  return EXPORT_FORMATS[format].write(runs, options);
}

function judged(runs: readonly Run[], options: ExportOptions): JudgedRun[] {
  return runs.map((run, place) => judgeRun(run, options, place));
}

/** A scenario is all prompts and results, so nothing is left of one without its content. */
function toOwnFile(runs: readonly Run[], options: Options): Exported {
  const { withoutContent, policies, scenarios } = options;
  const contents = withoutContent
    ? { runs: judged(runs, options).map(({ run }) => run), policies }
    : { runs, policies, scenarios };
  const lines = toLoopscopeLines(contents);
  return lines ? { text: lines, ...JSON_LINES } : { text: toLoopscopeJson(contents), ...JSON_FILE };
}
