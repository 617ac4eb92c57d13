import type { Run } from "../../run/run.ts";
import { redact } from "../../run/secrets.ts";
import { atifWriter } from "./atif.ts";
import { csvWriter } from "./csv.ts";
import { htmlWriter } from "./html.ts";
import { startJudging, type ExportOptions, type JudgedRun } from "./judged-run.ts";
import { loopscopeWriter, type Saved } from "./loopscope.ts";
import { otlpWriter } from "./otlp.ts";
import { MOST_CHARS_IN_ONE, type Writer } from "./writer.ts";

/** Only Loopscope JSON has a place for what is saved besides runs. */
type RunWriter = Writer<Run, Saved>;

interface ExportFormat {
  label: string;
  description: string;
  start(options: ExportOptions, mostChars: number): RunWriter;
}

export const EXPORT_FORMATS = {
  loopscope: {
    label: "Loopscope JSON",
    description: "For backups, and for opening runs in Loopscope exactly as they were.",
    start: ownWriter,
  },
  atif: {
    label: "ATIF",
    description: "Agent trajectories, version 1.8, with the guards' verdicts. For evaluation tools.",
    start: judging(atifWriter),
  },
  otlp: {
    label: "OpenTelemetry",
    description: "OTLP/JSON spans in the GenAI conventions, with the guards' verdicts. For tracing tools.",
    start: judging(otlpWriter),
  },
  csv: {
    label: "CSV",
    description: "A row for each run, with its outcome and cost. For spreadsheets.",
    start: judging(csvWriter),
  },
  html: {
    label: "HTML report",
    description: "One page with the loop map, timeline, cost and outcome. It opens offline.",
    start: judging(htmlWriter),
  },
} satisfies Record<string, ExportFormat>;

export type ExportFormatName = keyof typeof EXPORT_FORMATS;

export function startExport(
  format: ExportFormatName,
  options: ExportOptions,
  mostChars = MOST_CHARS_IN_ONE,
): RunWriter {
  return EXPORT_FORMATS[format].start(options, mostChars);
}

function judging(start: (mostChars: number) => Writer<JudgedRun>): ExportFormat["start"] {
  return (options, mostChars) => {
    const writer = start(mostChars);
    const judge = startJudging(options);
    return { add: (run) => writer.add(judge(run)), end: () => writer.end() };
  };
}

/** A scenario is all prompts and results, so nothing is left of one without its content. */
function ownWriter(options: ExportOptions, mostChars: number): RunWriter {
  const writer = loopscopeWriter(mostChars);
  if (!options.withoutContent)
    return options.isBackup
      ? writer
      : { add: (run) => writer.add(redact(run)), end: (saved) => writer.end(redact(saved)) };
  const judge = startJudging(options);
  return {
    add: (run) => writer.add(judge(run).run),
    end: ({ policies }) => writer.end({ policies }),
  };
}
