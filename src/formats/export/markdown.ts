import { loopsOf } from "../../analysis/loops/find.ts";
import type { Loop } from "../../analysis/loops/loop.ts";
import { worstFirst } from "../../analysis/loops/waste.ts";
import { describeWaste, placeOf, remedyLine } from "../../analysis/loops/words.ts";
import { patternOf } from "../../engine/guards.ts";
import type { Run } from "../../run/run.ts";
import { judgeRun, type ExportOptions } from "./judged-run.ts";
import { rowsOf, type Row } from "./rows.ts";
import { ABOUT_STAND_INS, caveatsOf, figuresOf, oneLine, outcomeOf, settingsOf } from "./summary.ts";

/** An issue tracker takes about 65,000 characters. */
const MOST_ROWS = 80;
const MOST_LOOPS = 5;

/** A run for a bug report. Text from the run is always code, where no link, image, tag or mention is live. */
export function toMarkdown(run: Run, options: ExportOptions): string {
  const judged = judgeRun(run, options);
  const timeline = judged.timeline();
  const { headline, sentence } = outcomeOf(judged);
  const caveats = caveatsOf(judged);
  const figures = figuresOf(judged, timeline);
  const table = [figures.map(([name]) => name), figures.map(() => "--:"), figures.map(([, value]) => value)];
  const blocks = [
    `### Loopscope run: ${code(judged.run.title)}`,
    `**${headline}**${caveats.length > 0 ? ` (${caveats.join(", ")})` : ""}`,
    fenced([oneLine(sentence)]),
    table.map((cells) => `| ${cells.join(" | ")} |`).join("\n"),
    settingsOf(judged)
      .map(([name, value]) => `- ${name}: ${code(value)}`)
      .join("\n"),
    ...(judged.isWithoutContent ? [ABOUT_STAND_INS] : []),
    ...worstFirst(loopsOf(judged.run, timeline)).slice(0, MOST_LOOPS).flatMap(loopBlocks),
    fenced(rowsOf(judged, timeline, MOST_ROWS).flatMap(linesOf)),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function loopBlocks(loop: Loop): string[] {
  const { kind, sentence, cause, waste, remedies } = loop;
  return [
    `**Loop: ${patternOf(kind).label}** (${placeOf(loop)}). Waste: ${describeWaste(waste)}.`,
    fenced([sentence, `> ${cause}`, ...remedies.map(remedyLine)].map(oneLine)),
  ];
}

function linesOf({ call, line, result, markers }: Row): string[] {
  const said = [String(call ?? "").padStart(4), line, ...markers.map(({ text }) => `[${oneLine(text)}]`)];
  return [said.join("  "), ...(result ? [`        → ${result}`] : [])];
}

/** More backticks than any row of them in the text, so that the text cannot close them. */
function backticksFor(text: string, fewest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, row) => Math.max(most, row.length), 0);
  return "`".repeat(Math.max(fewest, longest + 1));
}

function code(text: string): string {
  const line = oneLine(text) || " ";
  const ticks = backticksFor(line, 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : ticks + line + ticks;
}

function fenced(lines: string[]): string {
  const text = lines.join("\n");
  const fence = backticksFor(text, 3);
  return `${fence}text\n${text}\n${fence}`;
}
